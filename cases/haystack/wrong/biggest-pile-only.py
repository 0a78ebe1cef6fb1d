s=open(0).read()
w=s.find('\n')+1
m=0
for i,c in enumerate(s):
 R=[i]*(c=='#')
 for p in R:R+=[q for q in{p-1,p+1,p-w,p+w}-{*R}if'#'==(s+' '*14)[q]]
 m=max(m,len(R))
print(m)