# frozen_string_literal: true

# The warm parent of a Ruby program. The protocol is in docs/harnesses.md.
#
# Ruby requires this file before it compiles the main script. Each child returns from here, and Ruby
# goes on to run the entry just as it would have: with its own $0, DATA, flags and at_exit.

set_status_flags = 4 # F_SETFL
channel = IO.for_fd(3, "r+b")
channel.sync = true

# Ruby has the script open already, and all children share its position.
script = ObjectSpace.each_object(File).find { |file| !file.closed? && file.path == $PROGRAM_NAME }
script &&= IO.for_fd(script.fileno, autoclose: false)
position = script&.sysseek(0, IO::SEEK_CUR)

# From Ruby 3.2, the modules that add hints to an error load a parser, which can take longer than a
# trial has. A failure is shown as a fresh process gives it, with the hints.
ObjectSpace.each_object(Module) do |owner|
  adds_hints = !owner.is_a?(Class) && owner.method_defined?(:detailed_message, false)
  owner.remove_method(:detailed_message) if adds_hints
end

# To free its heap would be most of what a child does. The first handler is the last to run. After
# an error, or with another file to flush, Ruby ends in its usual way.
leave = Process.method(:exit!)
stdout = $stdout
flush = stdout.method(:flush)
unless File.binread($PROGRAM_NAME).match?(/open|IO|File|dup|clone|final|trap|Ractor|Fiber/)
  at_exit do
    next if $! # rubocop:disable Style/SpecialGlobalVars -- the long name needs a library.
    next unless stdout.equal?($stdout) && Thread.list.one?

    flush.call
    leave.call(0)
  end
end

channel.write("ready\n")
loop do
  # Reading by lines would count them in $., which the entry can see.
  line = +""
  line << channel.readpartial(1 << 16) until line.end_with?("\n")
  stdin, *args = line.split.drop(1).map { |token| [token[1..]].pack("H*") }
  reader, writer = IO.pipe
  reader.fcntl(set_status_flags, 0) # Ruby makes its pipes non-blocking.
  script&.sysseek(position)
  unless (child = fork)
    $stdin.reopen(reader)
    [channel, reader, writer].each(&:close)
    ARGV.replace(args.map { |arg| arg.force_encoding("UTF-8").freeze })
    break
  end
  reader.close
  begin
    writer.binmode.write(stdin)
  rescue Errno::EPIPE
    # The entry need not read its input.
  end
  writer.close
  # Unlike Process.wait, this leaves $? unset for the next child.
  status = Process::Status.wait(child).exitstatus
  channel.write(status ? "exit i#{status}\n" : "cold\n")
end
