n,m,a=$<.map{eval _1}
h=Hash.new{|_,k|r,c=k;h[k]=r|c<0?0:r+c<1?1:h[[r-1,c]]+h[[r,c-1]]}
a.map{h[_1]=0}
p h[[n-1,m-1]]