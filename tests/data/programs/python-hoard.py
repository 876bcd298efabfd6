hoard = [b"x" * (1 << 20) + bytes([i % 256]) for i in range(1000)]
print(20)
