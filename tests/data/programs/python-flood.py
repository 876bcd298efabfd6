while True:
    print("20 " * 1000)
