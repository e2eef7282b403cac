"""A log-linear learner over counts of words, classes and suffixes. It is not in the paper."""
