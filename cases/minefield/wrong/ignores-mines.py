import math
lambda n,m,M:math.comb(n+m-2,n-1)