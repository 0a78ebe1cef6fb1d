# frozen_string_literal: true

# Runs before a program that Ruby starts without RubyGems. See docs/harnesses.md.
#
# If the program, or any text that it evaluates, names something by which it could tell, this asks
# for an ordinary start instead.

leave = Process.method(:exit!)
ordinary = 213
telling = /
  gem|rbconfig|monitor|didyoumean|highlight|cross_comp|require|load|send|method|const|binding|
  object_?(?:space|id)|__id|symbols|_variables|ancestors|rescue|trap|trace|stderr|reopen|
  error|exception|kernel|module|class|respond_to|caller|system|spawn|
  \b(?:gc|io|dir|file|open|signal|thread|rubyvm|process)\b|\$[!@":]|\$-I
/inx
# Past this many texts, looking at each costs more than a start does.
texts = 500

leave.call(ordinary) if telling.match?(File.binread($PROGRAM_NAME))
TracePoint.new(:script_compiled) do |point|
  text = point.eval_script
  leave.call(ordinary) if text && ((texts -= 1).negative? || telling.match?(text.b))
end.enable

# Flags such as -rprime come here too, and so does whatever Ruby loads on first use.
Kernel.remove_method(:require)
Kernel.define_method(:require) { |_| leave.call(ordinary) }
Kernel.send(:private, :require)

# Ruby would raise this signal again itself, which hides that it came from outside.
Signal.trap("TERM", "SYSTEM_DEFAULT")
