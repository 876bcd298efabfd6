# flake8: noqa
print 20
