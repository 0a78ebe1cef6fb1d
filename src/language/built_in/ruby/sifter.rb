# frozen_string_literal: true

# Tries many sources in one process, for `judge squeeze`. The protocol is in docs/harnesses.md.
#
# A child does the work. When a source ends it, or will not be interrupted, another takes its place.

require "stringio"
require_relative "harness"

Class.new(Thread.current[:harness]) do
  # Ends a call that is out of time or of room. A plain `rescue` lets it pass.
  stop = Class.new(Exception) # rubocop:disable Lint/InheritException
  slice = 0.05 # After this many seconds, a request starts no further source.
  grace = 4000 # The microseconds that a source may go on once it has been told to stop.
  loading = 2000
  most_rows = 40
  most_memory = 600 << 20
  set_timer = RUBY_PLATFORM.start_with?("x86_64") ? 38 : 103 # Ruby has no name for setitimer.

  output = Class.new(StringIO) do
    attr_accessor :room

    %i[write putc].each do |name|
      define_method(name) { |*texts| super(*texts).tap { raise stop if size > room } }
    end
  end

  def now = ::Process.clock_gettime(::Process::CLOCK_MONOTONIC)

  define_method(:time) do |timer, micros|
    @setting = [0, 0, *micros.divmod(1_000_000)].pack("q4")
    ::Kernel.syscall(set_timer, timer, [@setting].pack("P").unpack1("J"), 0)
  end

  def serve
    $VERBOSE = nil
    @results = ::File.open("sifted", "ab")
    @results.sync = true
    @constants = ::Object.constants.to_h { |name| [name, true] }
    @unread = ::ARGF.dup
    transmit("ready\n")
    ::Kernel.loop do
      ::Process.wait(::Process.fork { work })
      transmit("lost\n")
    end
  end

  define_method(:work) do
    ::Process.setrlimit(:DATA, most_memory)
    ::Signal.trap("ALRM") { ::Kernel.raise(@late = stop.new) if @is_timed }
    furnish
    while (line = receive)
      @results.truncate(0)
      break if line == "renew\n"

      sift(*line.chop.split("|"))
      [0, 2].each { |timer| time(timer, 0) }
      transmit("ready\n")
    end
  ensure
    method_call(@exit, 0)
  end

  def furnish
    sifter = self
    added = @added = []
    ::Kernel.define_method(:judge_peek) { |thunks| sifter.peek(thunks) }
    ::Kernel.define_method(:judge_see) { |beside, value| sifter.see(beside, value) }
    ::Object.define_singleton_method(:method_added) { |name| added << name if equal?(::Object) }
    $stderr = ::StringIO.new
  end

  # What `inspect` gives is JSON for the usual strings and lists.
  def spelled(value)
    text = value.size < 4000 && value.inspect
    text && text.size < 4000 ? "j#{text.unpack1("H*")}" : "?"
  end

  def sighted(value, is_detailed)
    return spelled(value) if is_detailed && (::String === value || ::Array === value)
    return value ? "T" : "F" if [true, false].include?(value)

    ::Integer === value && value.abs < 1 << 53 ? value.to_s : "?"
  end

  define_method(:peek) do |thunks|
    next if (@sightings += 1) > most_rows && (@sightings % 37 > 0 || @rows.size > most_rows * 2)

    is_detailed = [1, 2, 7, 18, 33].include?(@sightings)
    row = thunks.map do |thunk|
      "#{sighted(::Array === thunk ? thunk[0] : thunk.call, is_detailed)} "
    rescue ::StandardError
      "? "
    end
    [row.join, is_detailed]
  end

  def see(beside, value)
    @rows["#{beside[0]}#{sighted(value, beside[1])}"] = true if beside
    value
  end

  define_method(:sift) do |kind, listed, sources|
    deadline = now + slice
    cases = listed.split(";").map do |text|
      micros, room, *request = text.split(/ /)
      [micros.to_i, room.to_i, ::Marshal.dump(parse(request))]
    end
    sources.split(";") do |source|
      name, code = source.split(",", 2).map { |part| [part].pack("H*").force_encoding("UTF-8") }
      @results.write("#{try_source(kind == "program", cases, name, code)}\n")
      break if now > deadline
    end
  end

  # Takes away the methods, constants and globals that `code` has made.
  def forget(code)
    ::Object.remove_method(*@added.uniq) unless @added.empty? || code.include?("require")
    @added.clear
    code.scan(/\b[A-Z]\w?\b|[$@][a-z]\w?\b/) do |name|
      reset = "#{name}=nil"
      next eval(reset, ::TOPLEVEL_BINDING) if name.start_with?("$", "@")

      is_new = !@constants[name.to_sym] && ::Object.const_defined?(name)
      ::Object.__send__(:remove_const, name) if is_new
    end
    ::ARGF.__send__(:initialize_copy, @unread)
    $. = 0
  end

  def load_function(name, code)
    scope = ::TOPLEVEL_BINDING.dup
    last = eval(code, scope, "entry.rb")
    is_named = name.match?(/\A[a-z_]\w*\z/) && scope.local_variable_defined?(name)
    made = @added.find { |it| ".#{it}" == name } || (@added.last unless callable?(last))
    @entry = made ? scope.receiver.method(made) : last
    @entry = scope.local_variable_get(name) if is_named && callable?(scope.local_variable_get(name))
    ->(request) { call(request, false) } if callable?(@entry)
  end

  # What `-n` or `-p` makes of a program. Only with one of them is there a `gsub` of Kernel's.
  def in_loop(code)
    return code unless ::Kernel.respond_to?(:gsub)

    "while gets(chomp: #{$-l});#{"$F=$_.split;" if $-a}#{code}\n#{"print" if $-p}\nend"
  end

  def load_program(code)
    program = ::RubyVM::InstructionSequence.compile(in_loop(code), "entry.rb")
    ::Kernel.lambda do |(stdin, *args)|
      forget(code)
      $stdin = ::StringIO.new(stdin)
      ::Object.const_set(:STDIN, $stdin) if code.include?("STDIN")
      ::Object.const_set(:STDOUT, $stdout) if code.include?("STDOUT")
      [::ARGV, ::ARGF.argv].each { |list| list.replace(args) }
      program.eval
      "exit i0"
    rescue ::SystemExit => e
      "exit i#{e.status}"
    end
  end

  # The block's value, or nil if it raised.
  define_method(:timed) do |micros, &work|
    time(2, micros + grace)
    begin
      time(0, micros + loading)
      @is_timed = true
      catch(self, &work)
    ensure
      @is_timed = false
    end
  rescue ::Exception # rubocop:disable Lint/RescueException
    nil
  end

  define_method(:try_source) do |is_program, cases, name, code|
    run = nil
    calls = []
    cases.each do |micros, room, request|
      $stdout = out = output.new
      out.room = room
      @late = nil
      @rows = {}
      @sightings = 0
      start = now
      reply = timed(micros) do
        run ||= is_program ? load_program(code) : load_function(name, code)
        time(0, micros)
        run&.call(::Marshal.load(request)) # rubocop:disable Security/MarshalLoad
      end
      break calls << "0|late||" if @late
      break unless run

      reply ||= is_program ? "exit i1" : "error"
      reply = "full" if out.size > room || reply.size > room + 64
      printed = out.string.byteslice(0, room + 1).unpack1("H*")
      calls << "#{((now - start) * 1e6).to_i}|#{reply}|#{printed}|#{@rows.keys.join(",")}"
    end
    forget(code)
    calls.join(";")
  end
end.new.serve
