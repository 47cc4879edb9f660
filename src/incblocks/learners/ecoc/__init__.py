"""The classifier of many classes that is made of binary learners."""
