"""exp, log and their kin. The C library's do not vectorise, and differ between languages in the last bit."""

from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.primitives import INFINITY, NAN, binary_exponent, floor, power_of_two
from incblocks.kernels.runtime.records import Floats

# How many doubles the widest vector instructions hold.
VECTOR = 8
LOG_2 = 0.6931471805599453
LOG2_E = 1.4426950408889634
SQRT_2 = 1.4142135623730951
TWO_PI = 6.283185307179586
HALF_LOG_2_PI = 0.9189385332046728
# log 2 in two parts. The first has 32 bits, so its product with any exponent is exact.
LOG_2_HIGH = 0.6931471803691238
LOG_2_LOW = 1.9082149292705877e-10


@inline_kernel
def is_nan(x: float) -> bool:
    return x != x


@inline_kernel
def growth_beyond(x: float, twos: float) -> float:
    """e^x / 2^twos - 1, where twos is the whole number nearest to x / log 2."""
    r = (x - twos * LOG_2_HIGH) - twos * LOG_2_LOW
    # Taylor's series to r^13, in pairs, which shortens the chain of dependent operations.
    r2 = r * r
    r4 = r2 * r2
    low = (1.0 / 2.0 + r * (1.0 / 6.0)) + r2 * (1.0 / 24.0 + r * (1.0 / 120.0))
    middle = (1.0 / 720.0 + r * (1.0 / 5040.0)) + r2 * (1.0 / 40320.0 + r * (1.0 / 362880.0))
    high = (1.0 / 3628800.0 + r * (1.0 / 39916800.0)) + r2 * (1.0 / 479001600.0 + r * (1.0 / 6227020800.0))
    return r + r2 * (low + r4 * (middle + r4 * high))


@inline_kernel
def exp(x: float) -> float:
    # Past these bounds the result is 0 or infinite anyway. NaN fails the first test.
    bounded = x if x > -746.0 else -746.0
    bounded = min(bounded, 710.0)
    twos = floor(bounded * LOG2_E + 0.5)
    series = 1.0 + growth_beyond(bounded, twos)
    # Two factors, as one cannot reach the subnormal numbers.
    half = floor(0.5 * twos)
    result = series * power_of_two(int(half)) * power_of_two(int(twos - half))
    return x if is_nan(x) else result


@inline_kernel
def expm1_of_ordinary(x: float) -> float:
    """e^x - 1 for an x between -700 and 700, without losing a small result."""
    twos = floor(x * LOG2_E + 0.5)
    power = power_of_two(int(twos))
    return power * growth_beyond(x, twos) + (power - 1.0)


@inline_kernel
def tanh(x: float) -> float:
    # Past 20 the result is 1 anyway. NaN fails the test.
    drop = expm1_of_ordinary(-2.0 * (abs(x) if abs(x) < 20.0 else 20.0))
    size = -drop / (2.0 + drop)
    return size if x > 0.0 else (-size if x < 0.0 else x)


@inline_kernel
def log_of_ordinary(x: float) -> float:
    """The log of an x between 1e-300 and 1e300."""
    exponent = binary_exponent(x * SQRT_2)
    f = x * power_of_two(-exponent) - 1.0
    # log(1 + f) = 2 atanh(s), whose series in s converges fast for |s| < 0.172.
    s = f / (2.0 + f)
    z = s * s
    z2 = z * z
    z4 = z2 * z2
    low = (2.0 / 3.0 + z * (2.0 / 5.0)) + z2 * (2.0 / 7.0 + z * (2.0 / 9.0))
    middle = (2.0 / 11.0 + z * (2.0 / 13.0)) + z2 * (2.0 / 15.0 + z * (2.0 / 17.0))
    tail = z * (low + z4 * (middle + z4 * (2.0 / 19.0 + z * (2.0 / 21.0))))
    half_square = 0.5 * f * f
    twos = float(exponent)
    return twos * LOG_2_HIGH + (f - (half_square - (s * (half_square + tail) + twos * LOG_2_LOW)))


@inline_kernel
def log(x: float) -> float:
    if not (x > 0.0 and x < INFINITY):
        return -INFINITY if x == 0.0 else (x if x > 0.0 else NAN)
    shift = 128 if x > 1.0e300 else (-128 if x < 1.0e-300 else 0)
    return log_of_ordinary(x * power_of_two(-shift)) + float(shift) * LOG_2


@kernel
def softplus(x: float) -> float:
    """log(1 + e^x), without overflow, and without losing a small result."""
    small = exp(-abs(x))
    rounded = 1.0 + small
    correction = small if rounded == 1.0 else log(rounded) * (small / (rounded - 1.0))
    return x + correction if x > 0.0 else correction


@kernel
def logistic(x: float) -> float:
    return 1.0 / (1.0 + exp(-x))


@kernel
def log_factorial(count: float) -> float:
    if count < 20.0:
        product = 1.0
        for factor in range(2, int(count) + 1):
            product *= float(factor)
        return log(product)
    # Stirling's series.
    z = 1.0 / (count * count)
    series = (1.0 / 12.0 - z * (1.0 / 360.0 - z * (1.0 / 1260.0 - z * (1.0 / 1680.0)))) / count
    return (count + 0.5) * log(count) - count + HALF_LOG_2_PI + series


@inline_kernel
def sum_in_lanes(values: Floats) -> float:
    """A sum in four fixed lanes: it pipelines, and still rounds the same in every language."""
    lane0 = 0.0
    lane1 = 0.0
    lane2 = 0.0
    lane3 = 0.0
    groups = values.shape[0] // 4
    for group in range(groups):
        lane0 += values[4 * group]
        lane1 += values[4 * group + 1]
        lane2 += values[4 * group + 2]
        lane3 += values[4 * group + 3]
    for j in range(4 * groups, values.shape[0]):
        lane0 += values[j]
    return (lane0 + lane1) + (lane2 + lane3)


@inline_kernel
def first_largest(values: Floats, count: int) -> int:
    best = 0
    largest = values[0]
    for k in range(1, count):
        if values[k] > largest:
            best = k
            largest = values[k]
    return best


@inline_kernel
def sine(x: float) -> float:
    """For x from -pi/2 to pi/2: Taylor's series to x^21."""
    z = x * x
    z2 = z * z
    low = (-1.0 / 6.0 + z * (1.0 / 120.0)) + z2 * (-1.0 / 5040.0 + z * (1.0 / 362880.0))
    middle = (-1.0 / 39916800.0 + z * (1.0 / 6227020800.0)) + z2 * (
        -1.0 / 1307674368000.0 + z * (1.0 / 355687428096000.0)
    )
    high = -1.0 / 121645100408832000.0 + z * (1.0 / 51090942171709440000.0)
    return x + x * z * (low + z2 * z2 * (middle + z2 * z2 * high))


@inline_kernel
def sine_of_turns(turns: float) -> float:
    """sin(2 pi turns). Whole turns come off exactly, so it stays within 1 however large they are."""
    halves = floor(2.0 * turns + 0.5)
    is_even = halves == 2.0 * floor(0.5 * halves)
    rest = min(max(turns - 0.5 * halves, -0.25), 0.25)
    return sine(TWO_PI * (rest if is_even else -rest))
