def f(s):
 w=s.find('\n')+1;m=i=0
 for c in s:
  R=[i]*(c>'#');i+=1
  for p in R:R+=[q for q in{p-1,p+1,p-w,p+w}-{*R}if'#'==(s+' '*14)[q]]
  m=max(m,len(R))
 return~-m