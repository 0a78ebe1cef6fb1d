def f(m):
 d={0:([],[])}
 for x in m:d={k+s:(a+[x]*(s>0),b+[x]*(s<0))for k,(a,b)in d.items()for s in(x,-x)}
 return d[min(d,key=abs)]