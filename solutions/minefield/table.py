def f(n,m,M):
 t=[1]+[0]*m
 for i in range(n*m):c=i%m;t[c]=(t[c]+t[c-1])*((i//m,c)not in M)
 return t[-2]