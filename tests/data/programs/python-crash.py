print(20 // 0)
