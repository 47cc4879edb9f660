import incblocks as ib


def run(random_state, **detector_options):
    coefficients = [4, 5, 10, -2, -6]
    before = ib.streams.Regression(100, [0, 19, 39, 49, 54], coefficients, 1.1)
    after = ib.streams.Regression(100, [9, 19, 44, 55, 79], coefficients, 1.1)
    X, y = ib.streams.Mixture(before, after, 15000, 1000, random_state).take(40000)
    base = ib.LinearRegressor(
        learner="leastsquares",
        solver="sgd",
        estimation_period=1000,
        standardize=False,
        random_state=random_state,
    )
    detector = ib.HDDMA(
        input_type="continuous",
        warmup_period=1000,
        **detector_options,
    )
    model = ib.DriftAwareLearner(base, drift_detector=detector, training_period=6000)
    return ib.evaluate(model, X, y, chunk_size=10)


if __name__ == "__main__":
    run(0).plot(marks={"middle of the change": 15000}).savefig("regression.png")
