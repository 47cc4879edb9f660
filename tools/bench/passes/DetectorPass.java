import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import moa.classifiers.core.driftdetection.ChangeDetector;
import moa.options.ClassOption;

/** Times the MOA detector that its argument names. In place of a loss, it answers with the number of drifts. */
public class DetectorPass {
    public static void main(String[] args) throws Exception {
        byte[] bytes = Files.readAllBytes(Path.of("stream.bin"));
        DoubleBuffer numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
        double[] values = new double[numbers.remaining()];
        numbers.get(values);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        while (requests.readLine() != null) {
            ChangeDetector detector = (ChangeDetector) ClassOption.cliStringToObject(args[0], ChangeDetector.class, null);
            detector.prepareForUse();
            long start = System.nanoTime();
            int drifts = countDrifts(detector, values);
            System.out.println((System.nanoTime() - start) + " " + drifts);
        }
    }

    private static int countDrifts(ChangeDetector detector, double[] values) {
        int drifts = 0;
        for (double value : values) {
            detector.input(value);
            drifts += detector.getChange() ? 1 : 0;
        }
        return drifts;
    }
}
