from signs import sign

print(sign(2))
