import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import moa.classifiers.Classifier;
import moa.core.Utils;
import moa.options.ClassOption;

/**
 * Times a MOA learner. See programs.py. Arguments: the learner, and the numbers of predictors, of classes (0 for
 * regression), of each predictor's levels (0 for numbers) and of random features (0 for none).
 */
public class MoaPass {
    private static int predictors, classes, features;
    private static double[][] directions;
    private static InstancesHeader header;

    public static void main(String[] args) throws Exception {
        predictors = Integer.parseInt(args[1]);
        classes = Integer.parseInt(args[2]);
        features = Integer.parseInt(args[4]);
        header = header(features > 0 ? features : predictors, Integer.parseInt(args[3]));
        drawDirections();
        Instance[] rows = read();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        while (requests.readLine() != null) {
            Classifier learner = (Classifier) ClassOption.cliStringToObject(args[0], Classifier.class, null);
            learner.setModelContext(header);
            learner.prepareForUse();
            long start = System.nanoTime();
            double loss = testThenTrain(learner, rows);
            System.out.println((System.nanoTime() - start) + " " + loss);
        }
    }

    private static double testThenTrain(Classifier learner, Instance[] rows) {
        double loss = 0;
        for (Instance given : rows) {
            Instance row = features > 0 ? expand(given) : given;
            double[] votes = learner.getVotesForInstance(row);
            if (classes > 0) {
                loss += Utils.maxIndex(votes) == (int) row.classValue() ? 0 : 1;
            } else {
                double residual = (votes.length > 0 ? votes[0] : 0) - row.classValue();
                loss += residual * residual;
            }
            learner.trainOnInstance(row);
        }
        return loss;
    }

    /** Each direction ends with its phase. */
    private static void drawDirections() {
        Random random = new Random(0);
        directions = new double[features][predictors + 1];
        for (double[] direction : directions) {
            for (int j = 0; j < predictors; j++) {
                direction[j] = random.nextGaussian() / Math.sqrt(predictors);
            }
            direction[predictors] = 2 * Math.PI * random.nextDouble();
        }
    }

    private static Instance expand(Instance row) {
        double[] x = row.toDoubleArray();
        double[] values = new double[features + 1];
        double size = Math.sqrt(2.0 / features);
        for (int m = 0; m < features; m++) {
            double angle = directions[m][predictors];
            for (int j = 0; j < predictors; j++) {
                angle += directions[m][j] * x[j];
            }
            values[m] = size * Math.cos(angle);
        }
        values[features] = x[predictors];
        return instance(values);
    }

    private static Instance instance(double[] values) {
        Instance row = new DenseInstance(1.0, values);
        row.setDataset(header);
        return row;
    }

    private static Attribute attribute(String name, int levels) {
        List<String> names = new ArrayList<>();
        for (int k = 0; k < levels; k++) {
            names.add("level" + k);
        }
        return levels > 0 ? new Attribute(name, names) : new Attribute(name);
    }

    private static InstancesHeader header(int width, int levels) {
        List<Attribute> attributes = new ArrayList<>();
        for (int j = 0; j < width; j++) {
            attributes.add(attribute("x" + j, levels));
        }
        attributes.add(attribute("y", classes));
        InstancesHeader result = new InstancesHeader(new Instances("stream", attributes, 0));
        result.setClassIndex(width);
        return result;
    }

    private static Instance[] read() throws Exception {
        byte[] bytes = Files.readAllBytes(Path.of("stream.bin"));
        DoubleBuffer numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
        Instance[] rows = new Instance[numbers.remaining() / (predictors + 1)];
        for (int i = 0; i < rows.length; i++) {
            double[] values = new double[predictors + 1];
            numbers.get(values);
            rows[i] = instance(values);
        }
        return rows;
    }
}
