m=eval gets
a=m.combination(m.size/2).min_by{(m.sum-2*_1.sum).abs}
p [a.map{m.delete_at m.index _1},m]