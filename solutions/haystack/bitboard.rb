s=$<.read
w=1+(s=~/$/)
h=s.tr("#N
","10").reverse.to_i 2
p (0..s.size).map{|i|r=s[i]==?N?1<<i:0
1until r==r|=h&(r*2|r/2|r<<w|r>>w)
r.digits(2).sum-1}.max