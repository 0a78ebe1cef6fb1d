m=eval gets
a=(0..8).flat_map{[*m.combination(_1)]}.min_by{(m.sum-2*_1.sum).abs}
p [a.map{m.delete_at m.index _1},m]