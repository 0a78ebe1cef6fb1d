import functools as F
n,m,M=map(eval,open(0))
f=F.cache(lambda r,c:~r*~c*([r,c]not in M)and(r+c<1)+f(r-1,c)+f(r,c-1))
print(f(n-1,m-1))