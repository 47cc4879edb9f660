import incblocks as ib


def run(random_state):
    X, y = ib.streams.RobotArm(random_state=random_state).take(7150)
    model = ib.NeuralNetworkRegressor(random_state=random_state)
    return ib.evaluate(model, X, y, chunk_size=50)


if __name__ == "__main__":
    run(0).plot().savefig("lbfgs.png")
