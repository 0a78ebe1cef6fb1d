def f(m):
 t=[],[]
 for x in sorted(m)[::-1]:min(t,key=sum).append(x)
 return t