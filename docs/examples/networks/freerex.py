import incblocks as ib


def run(random_state):
    X, y = ib.streams.RobotArm(random_state=random_state).take(7150)
    model = ib.NeuralNetworkRegressor(
        training_options=ib.training_options("freerex", update_method="l2-norm"),
        metrics=["mse", {"MeanAbsoluteError": lambda y, fit: abs(y - fit)}],
        metrics_warmup_period=1000,
        metrics_window_size=500,
        random_state=random_state,
    )
    return ib.evaluate(model, X, y, chunk_size=50)


if __name__ == "__main__":
    run(0).plot().savefig("freerex.png")
