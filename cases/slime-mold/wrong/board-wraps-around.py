def f(F,n):
 m=s=0;g=4**861//~-2**41;A=[]
 for x,y in sorted(F)[:n]:s=1<<x*41+y+840;m|=s;g|=2*s-(s>>y+20)
 for i in range(1722):
  if g>>i&1:
   r=s;p=0;h=g^1<<i
   while r-p:p=r;r|=r*2|r>>1;r=h&(r|r<<41|r>>41)
   if m&~r:A+=(i//41-20,i%41-20),
   else:g=r
 return A