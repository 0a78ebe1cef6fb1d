# frozen_string_literal: true

# Loads entry.rb and calls it as the judge asks. The protocol is described in wire.rs.
#
# The entry may assign any name and reopen any class. So the harness has no name at the top level,
# inherits nothing from Object, and takes the methods that it needs before the entry is loaded.
Class.new(BasicObject) do
  {
    Array => %i[each map push join shift empty? pack],
    String => %i[concat end_with? split unpack1 byteslice to_i to_f force_encoding],
    Integer => %i[to_s],
    Float => %i[to_s],
    IO => %i[readpartial write flush closed?],
    Proc => %i[call]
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
    @source = File.read("entry.rb", encoding: "UTF-8")
    @max_depth = 32
    @any_number = 99
  end

  def serve
    while true # rubocop:disable Style/InfiniteLoop -- `loop` is the entry's to redefine.
      tokens = string_split(receive, " ")
      reply = attempt(array_shift(tokens), parse(tokens))
      io_flush(@stdout) unless io_closed?(@stdout)
      io_write(@channel, "#{reply}\n")
    end
  end

  # Reading by lines would count them in $., which golfers use as a ready-made 0.
  def receive
    line = +""
    string_concat(line, io_readpartial(@channel, 1 << 16)) until string_end_with?(line, "\n")
    line
  end

  def attempt(verb, values)
    catch(self) { answer(verb, values) }
  rescue SystemExit
    "error #{note("it exited before it returned")}"
  rescue Exception => e # rubocop:disable Lint/RescueException
    line = e.backtrace_locations&.find { |place| place.path == "entry.rb" }&.lineno
    "error #{note("it raised #{e.class}#{" on line #{line}" if line}: #{e.message[0, 1000]}")}"
  end

  # Ends a request early, with this reply.
  def reply(line) = throw(self, line)

  def note(text) = "x#{string_unpack1(text, "H*")}"

  def answer(verb, values)
    case verb
    when "load" then load(values[0])
    when "pick" then pick(values[0])
    else
      result = verb == "curry" ? curry(values) : proc_call(@entry, *values)
      Proc === result ? "misfit #{note("it returned a function")}" : "value #{spell(result)}"
    end
  end

  # Reads values up to a closing bracket or the end.
  def parse(tokens)
    items = []
    while (token = array_shift(tokens)) && token != "]"
      text = string_byteslice(token, 1..)
      array_push(items, case string_byteslice(token, 0)
                        when "[", "(" then parse(tokens)
                        when "s" then string_force_encoding(array_pack([text], "H*"), "UTF-8")
                        when "T" then true
                        when "F" then false
                        when "f" then string_to_f(text)
                        else string_to_i(text)
                        end)
    end
    items
  end

  def spell(value)
    @tokens = []
    @left = @room
    add(value, 0)
    array_join(@tokens, " ")
  end

  def add(value, depth)
    if depth > @max_depth
      reply("value #{note("a list that is cyclic or more than #{@max_depth} deep")}")
    end
    case value
    when Array then bracket { array_each(value) { |item| add(item, depth + 1) } }
    when Enumerator, Range then bracket { value.each_entry { |item| add(item, depth + 1) } }
    else put(scalar(value))
    end
  end

  def bracket
    put("[")
    yield
    put("]")
  end

  def put(token)
    reply("large") if (@left -= token.size + 1) < 0
    array_push(@tokens, token)
  end

  def scalar(value)
    case value
    when Integer then "i#{integer_to_s(value)}"
    when Float then "f#{float_to_s(value)}"
    when Rational then scalar(value.denominator == 1 ? value.numerator : value.to_f)
    when String then "s#{string_unpack1(value, "H*")}"
    when true then "T"
    when false then "F"
    when nil then note("`nil`")
    when Enumerable then note("a #{value.class}, which is not a list")
    else note("a value of class #{value.class}")
    end
  end

  def load(limit)
    @room = (limit * 3) + (1 << 19)
    bare = bare_lambda(syntax_tree)
    before = { globals: Kernel.global_variables, constants: Object.constants }
    last = eval(@source, TOPLEVEL_BINDING, "entry.rb")
    found = named(**before).select { |_, value| callable?(value) }
    if callable?(last) && found.none? { |_, value| value.equal?(last) }
      array_push(found, ["", last])
    elsif bare
      array_push(found, ["", eval(bare, TOPLEVEL_BINDING, "entry.rb")])
    end
    found.sort! { |(_, first), (_, second)| (span(first) || []) <=> (span(second) || []) }
    @functions = array_map(found) { |_, value| value.to_proc }
    listed = array_map(found) do |name, value|
      spell([name.to_s, text_at(span(value)), required(value)])
    end
    "functions #{array_join(listed, " ")}"
  end

  def callable?(value) = Proc === value || Method === value

  def syntax_tree
    RubyVM::InstructionSequence.compile(@source, "entry.rb")
    RubyVM::AbstractSyntaxTree.parse(@source).children.last
  rescue SyntaxError => e
    reply("syntax #{note(e.message)}")
  end

  # The text of an anonymous lambda that stands by itself, which matters if helpers come after it.
  def bare_lambda(tree)
    node = tree.children.reverse.find { |child| child&.type == :LAMBDA } if tree&.type == :BLOCK
    node && text_at([node.first_lineno, node.first_column, node.last_lineno, node.last_column])
  end

  # Each name that the entry has given a value or a method, with that value.
  def named(globals:, constants:)
    top = TOPLEVEL_BINDING
    names = Object.private_instance_methods(false) + Object.instance_methods(false)
    methods = array_map(names) { |name| [name, Object.instance_method(name).bind(top.receiver)] }
    variables = (Kernel.global_variables - globals) + top.receiver.instance_variables
    own = (Object.constants - constants).reject { |name| Object.autoload?(name) }
    methods.select { |_, method| method.source_location&.first == "entry.rb" } +
      array_map(top.local_variables + variables + own) { |name| [name, eval(name.name, top)] }
  end

  # The first line and column of a function, then its last, unless it is not in the source.
  def span(function)
    code = RubyVM::InstructionSequence.of(function)
    code.to_a[4][:code_location] if code&.path == "entry.rb"
  end

  def text_at(span)
    lines = span && @source.b.lines("\n")[(span[0] - 1)...span[2]]
    return "" if lines.nil? || array_empty?(lines)

    lines[-1] = lines[-1][0, span[3]]
    string_force_encoding(array_join(lines, "")[span[1]..] || +"", "UTF-8")
  end

  def pick(index)
    @entry = @functions[index]
    kinds = array_map(@entry.parameters) { |kind, _| kind }
    least = @entry.lambda? ? kinds.count(:req) : 0
    most = !@entry.lambda? || kinds.include?(:rest) ? @any_number : least + kinds.count(:opt)
    "arity #{scalar(least)} #{scalar(most)} #{scalar(required(@entry))}"
  end

  def required(function) = [function.arity < 0 ? ~function.arity : function.arity, 1].max

  # Passes the arguments a few at a time, as many as each function in the chain requires.
  def curry(values)
    result = @entry
    until array_empty?(values)
      reply("misfit #{note("it is not curried")}") unless callable?(result)
      result = proc_call(result.to_proc, *array_shift(values, required(result)))
    end
    result
  end
end.new.serve
