# frozen_string_literal: true

# Loads entry.rb and calls it as the judge asks. The protocol is in docs/harnesses.md.
#
# The entry may assign any name and reopen any class. So the harness has no name at the top level,
# inherits nothing from Object, and takes the methods that it needs before the entry is loaded.
Class.new(BasicObject) do
  {
    Array => %i[each map push join shift clear pack to_h],
    String => %i[concat end_with? split unpack1 byteslice to_i to_f force_encoding],
    Integer => %i[to_s],
    Float => %i[to_s],
    IO => %i[readpartial write flush closed?],
    Proc => %i[call parameters lambda?],
    Method => %i[call]
  }.each do |owner, names|
    names.each do |name|
      original = owner.instance_method(name)
      define_method("#{owner.name.downcase}_#{name}") do |receiver, *rest, &block|
        original.bind_call(receiver, *rest, &block)
      end
    end
  end
  %i[catch throw eval].each { |name| define_method(name, Kernel.instance_method(name)) }

  def initialize
    @channel = IO.for_fd(3, "r+b")
    @channel.sync = true
    @stdout = $stdout
    @fork = Process.method(:fork)
    @wait = Process::Status.method(:wait)
    @exit = Process.method(:exit!)
    @max_depth = 32
    @any_number = 99
    @part = 1 << 14
    @replied = 73 # The exit status of a copy that has written its reply.
    @chain = [] # The functions that the present call has met.
    # An interrupt is meant for a copy. Raised here, it would draw a second reply.
    Signal.trap("INT", "SYSTEM_DEFAULT")
    Signal.trap("TERM", "SYSTEM_DEFAULT") # It would be taken for an error of the entry's.
  end

  def serve
    transmit("ready\n")
    while true # rubocop:disable Style/InfiniteLoop -- `loop` is the entry's to redefine.
      tokens = string_split(receive, " ")
      transmit("#{attempt { answer(array_shift(tokens), parse(tokens)) }}\n")
    end
  end

  def transmit(text)
    io_flush(@stdout) unless io_closed?(@stdout)
    io_write(@channel, text)
  end

  # Sends a line, and waits to be told to go on.
  def pause(line)
    transmit("#{line}\n")
    receive
  end

  # Reading by lines would count them in $., which golfers use as a ready-made 0.
  def receive
    line = +""
    string_concat(line, io_readpartial(@channel, 1 << 16)) until string_end_with?(line, "\n")
    line
  end

  def attempt(&work)
    catch(self, &work)
  rescue SystemExit
    "error #{note("it exited before it returned")}"
  rescue Exception => e # rubocop:disable Lint/RescueException
    line = e.backtrace_locations&.find { |place| place.path == "entry.rb" }&.lineno
    message = "it raised #{e.class}#{" on line #{line}" if line}: #{e.message[0, 1000]}"
    "error #{note(message)} #{arities}"
  end

  # Ends a request early, with this reply.
  def reply(line) = throw(self, line)

  def note(text) = "x#{string_unpack1(text, "H*")}"

  def answer(verb, values)
    case verb
    when "parse" then compile(values)
    when "load" then load
    when "pick" then (@entry = @functions[values[0]]) && "ready"
    when "try" then trial(values)
    else
      pause("ready") if verb == "hold"
      call(values, true)
    end
  end

  # Reads values up to a closing bracket or the end.
  def parse(tokens)
    items = []
    while (token = array_shift(tokens)) && token != "]"
      text = string_byteslice(token, 1..)
      tag = string_byteslice(token, 0)
      next array_each(string_split(text, ",")) { array_push(items, string_to_i(_1)) } if tag == "I"

      array_push(items, case tag
                        when "[", "(" then parse(tokens)
                        when "{" then set(parse(tokens))
                        when "<", "O" then array_to_h(parse(tokens))
                        when "s" then string_force_encoding(array_pack([text], "H*"), "UTF-8")
                        when "y" then array_pack([text], "H*").bytes
                        when "T" then true
                        when "F" then false
                        when "N" then nil
                        when "f" then string_to_f(text)
                        else string_to_i(text)
                        end)
    end
    items
  end

  def set(items)
    Kernel.require("set")
    Set.new(items)
  end

  def spell(value, in_parts)
    @tokens = []
    @left = @part
    @in_parts = in_parts
    add(value, 0)
    array_join(@tokens, " ")
  end

  def add(value, depth)
    if depth > @max_depth
      reply("unfit #{note("a list that is cyclic or more than #{@max_depth} deep")}")
    end
    case value
    when Array then bracket { array_each(value) { |item| add(item, depth + 1) } }
    when Enumerator, Range then bracket { value.each_entry { |item| add(item, depth + 1) } }
    when Hash then bracket("<") { value.each_pair { |entry| add(entry, depth + 1) } }
    when Enumerable then collection(value, depth)
    else put(scalar(value))
    end
  end

  # Naming Set would load it.
  def collection(value, depth)
    return put(note("a #{value.class}, which is not a list")) unless value.class.name == "Set" # rubocop:disable Style/ClassEqualityComparison

    bracket("{") { value.each { |item| add(item, depth + 1) } }
  end

  def bracket(opener = "[")
    put(opener)
    yield
    put("]")
  end

  def put(token)
    array_push(@tokens, token)
    return unless (@left -= token.size + 1) < 0 && @in_parts

    pause("part #{array_join(@tokens, " ")}")
    array_clear(@tokens)
    @left = @part
  end

  def scalar(value)
    case value
    when Integer then "i#{integer_to_s(value)}"
    when Float then "f#{float_to_s(value)}"
    when Rational then scalar(value.denominator == 1 ? value.numerator : value.to_f)
    when String then "s#{string_unpack1(value, "H*")}"
    when true then "T"
    when false then "F"
    when nil then "N#{string_unpack1("nil", "H*")}"
    when Symbol then note("the symbol #{value.inspect}")
    else note("a value of class #{value.class}")
    end
  end

  # Has the source keep each value that no variable holds in a global of its own.
  def compile(definitions)
    source = File.binread("entry.rb")
    RubyVM::InstructionSequence.compile(source.dup.force_encoding("UTF-8"), "entry.rb")
    caught = definitions.select { |_, at| at >= 0 }.sort_by { |_, at| -at }
    caught.each { |_, at| source.insert(at, " $judge_#{at}=") }
    @names = caught.to_h { |name, at| ["$judge_#{at}", name] }
    @source = source.force_encoding("UTF-8")
    "ready"
  rescue SyntaxError => e
    "syntax #{note(e.message)}"
  end

  def load
    before = { globals: Kernel.global_variables, constants: Object.constants }
    last = eval(@source, TOPLEVEL_BINDING, "entry.rb")
    found = named(**before).select { |_, value| callable?(value) }
    is_new = callable?(last) && found.none? { |_, value| value.equal?(last) }
    array_push(found, ["#", last]) if is_new
    @functions = array_map(found) { |_, value| value.to_proc }
    listed = array_map(found) do |name, value|
      "[ #{scalar(name)} #{scalar(packed_calls(value))} #{arity(value.to_proc)} ]"
    end
    "functions #{array_join(listed, " ")}"
  end

  # The methods that a function calls, if `eval` made it and so the outline cannot tell.
  def packed_calls(function)
    return "" unless function.source_location&.first&.start_with?("(eval")

    calls = RubyVM::InstructionSequence.of(function).to_a.flatten.grep(Hash)
    calls.filter_map { |call| ".#{call[:mid]}" if call[:mid] }.join(" ")
  end

  def callable?(value) = Proc === value || Method === value

  # Each name that the entry has given a value or a method, with that value.
  def named(globals:, constants:)
    top = TOPLEVEL_BINDING
    names = Object.private_instance_methods(false) + Object.instance_methods(false)
    methods = array_map(names) do |name|
      [".#{name}", Object.instance_method(name).bind(top.receiver)]
    end
    variables = (Kernel.global_variables - globals) + top.receiver.instance_variables
    own = (Object.constants - constants).reject { |name| Object.autoload?(name) }
    values = array_map(top.local_variables + variables + own) do |name|
      [@names.fetch(name.name, name.name), eval(name.name, top)]
    end
    methods.select { |_, it| it.source_location&.first&.start_with?("entry.rb", "(eval") } + values
  end

  # A proc takes any number of arguments, and spreads a lone list over its parameters.
  def arity(function)
    kinds = array_map(proc_parameters(function)) { |kind, _| kind }
    least, optional = array_map(%i[req opt]) { |kind| kinds.count(kind) }
    unless proc_lambda?(function)
      return "[ i0 #{scalar(@any_number)} #{scalar(least + optional)} #{scalar(kinds.size > 1)} ]"
    end

    most = kinds.include?(:rest) ? @any_number : least + optional
    "[ #{scalar(least)} #{scalar(most)} #{scalar(least)} F ]"
  end

  def arities = array_join(array_map(@chain) { |function| arity(function) }, " ")

  # Calls the entry with the first group of arguments, its result with the next, and so on.
  def call(request, in_parts)
    (place, terms, wants_truth), *groups = request
    result = @entry
    @chain = []
    array_each(groups) do |group|
      reply("ended #{arities}") unless callable?(result)
      array_push(@chain, result = result.to_proc)
      result = proc_call(result, *group)
    end
    return "function #{arities} #{arity(result.to_proc)}" if callable?(result)

    result = groups.flatten(1)[place] if place >= 0
    result = first_terms(result, terms) if terms >= 0
    "value #{spell(result, in_parts)} #{scalar(result ? true : false) if wants_truth}"
  end

  def first_terms(terms, count)
    reply("unfit #{note("a list, where the terms must have no end")}") if Array === terms
    Enumerable === terms && !terms.respond_to?(:length) ? terms.first(count) : terms
  end

  # One call in a copy of this process. The copy writes its reply, and this one ends the line.
  def trial(request)
    child = method_call(@fork) do
      pause("ready")
      transmit(attempt { call(request, false) })
      method_call(@exit, @replied)
    end
    method_call(@wait, child).exitstatus == @replied ? "" : " stopped"
  end

  # The sifter builds on it.
  $PROGRAM_NAME == __FILE__ ? new.serve : Thread.current[:harness] = self
end
