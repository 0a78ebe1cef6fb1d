def f(F,n):
 m=s=0;g=8**602//~-2**43;A=[]
 for x,y in sorted(F)[:n]:s=1<<x*43+y+881;m|=s;g|=2*s-(s>>y+21)
 for i in range(1806):
  if g>>i&1:
   r=s;p=0;h=g^1<<i
   while r-p:p=r;r|=r*2|r>>1;r=h&(r|r<<43|r>>43)
   if m&~r:A+=(i//43-20,i%43-21),
   else:g=r
 return A