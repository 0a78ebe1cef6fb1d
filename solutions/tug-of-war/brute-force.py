m=eval(input())
S=[()]
for x in m[1:]:S+=[a+(x,)for a in S]
t=sum(m)
a=min(S,key=lambda a:abs(t-2*sum(a)))
for x in a:m.remove(x)
print([[*a],m])