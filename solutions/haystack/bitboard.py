s=open(0).read()
w=s.find('\n')+1
h,n=[sum((c==k)<<i for i,c in enumerate(s))for k in'#N']
m=0
while n:
 r=n&-n;n-=r
 for c in s:r|=h&(r*2|r>>1|r<<w|r>>w)
 m=max(m,r.bit_count())
print(m-1)