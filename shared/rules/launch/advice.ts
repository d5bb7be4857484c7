/** What to do about a cause, in the server's own language. */
import type { Language } from './language.ts';
import { type Cause, type RuleName, RULES } from './rules.ts';

type ByLanguage = Partial<Record<Language, string>>;

const UTF8: ByLanguage = {
  python: "Set PYTHONUTF8=1 in the server's environment.",
  java: 'Start Java with -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8.',
  dotnet: 'Set Console.InputEncoding and Console.OutputEncoding to new UTF8Encoding(false).',
  docker: 'Pass -e LANG=C.UTF-8 to docker run.',
};

const FLUSH: ByLanguage = {
  python: 'In Python, print with flush=True, or set PYTHONUNBUFFERED=1.',
  go: 'In Go, call Flush on the bufio.Writer.',
  java: 'In Java, call flush() on the writer.',
  dotnet: 'In .NET, set AutoFlush on the StreamWriter.',
  rust: 'In Rust, call flush() on stdout or its BufWriter.',
};

/** Each is said after the rule's own advice. */
const ADVICE: Partial<Record<RuleName, ByLanguage>> = {
  'not-on-path': {
    node: 'node, npm and npx come with Node.js, and nvm and its like put them on PATH only inside a shell.',
    python: 'uv and uvx are installed apart from Python, usually in ~/.local/bin, and python may be called python3.',
    go: 'Go itself is usually in /usr/local/go/bin.',
    java: 'Java is in the bin folder of JAVA_HOME.',
    dotnet: 'dotnet comes with the .NET SDK, and dnx with version 10 or later.',
    rust: 'rustup puts cargo in ~/.cargo/bin.',
    docker: 'Docker Desktop may keep its command in ~/.docker/bin.',
  },
  'missing-module': {
    node: "Run npm install in the server's folder, and then its build. With npx, check the package's name.",
    python: "Use the virtual environment's own python as the command, or uv run --directory with the project's folder.",
    go: "Run go mod tidy in the module's folder, or launch a built binary.",
    java: 'Build a jar that holds its dependencies, or complete the class path.',
    dotnet: 'Run dotnet publish, and launch what it puts out.',
    rust: 'Run cargo build, and launch the built binary.',
    docker: 'Install them in the image, and build it again.',
  },
  'variable-not-passed': { docker: 'A container also needs -e with its name, before the image.' },
  'early-exit': {
    node: 'In Node, check that server.connect(new StdioServerTransport()) is reached.',
    python: 'In Python, check that mcp.run() is reached.',
    go: 'In Go, main must block while it serves stdio.',
    java: 'In Java, main must not return while the server is needed.',
    dotnet: "In .NET, await the host's RunAsync().",
    rust: "In Rust, await the service's waiting().",
    docker: 'docker run needs -i, and no -t or -d.',
  },
  crash: {
    node: 'In Node, an unhandled rejection ends the process.',
    python: 'In Python, look for sys.exit, or an error in a background task.',
    go: 'In Go, a panic in any goroutine ends the process.',
    java: 'In Java, look for System.exit or an OutOfMemoryError.',
    dotnet: 'In .NET, an exception in an async void method ends the process.',
    rust: 'In Rust, return an error in place of unwrap().',
    docker: "Exit code 137 often means the container's memory limit.",
  },
  'stdout-text': {
    node: 'In Node, use console.error for console.log and console.info, and point any logger at process.stderr.',
    python: 'In Python, use print(..., file=sys.stderr), and logging.basicConfig(stream=sys.stderr).',
    go: 'In Go, use log.Println or fmt.Fprintln(os.Stderr, ...) for fmt.Println.',
    java: "In Java, use System.err, and set the console appender's target to System.err.",
    dotnet: 'In .NET, use Console.Error, and set LogToStandardErrorThreshold to LogLevel.Trace in AddConsole.',
    rust: 'In Rust, use eprintln! for println!, and with_writer(std::io::stderr) for tracing.',
    docker: "Check the image's entrypoint too, and run without -t, which merges stderr into stdout.",
  },
  'broken-json': { python: 'In Python, print json.dumps(message, allow_nan=False), not the dict itself.' },
  'wrong-framing': {
    node: "In Node, write JSON.stringify(message) + '\\n'.",
    python: 'In Python, print json.dumps(message) with no indent.',
    go: 'In Go, use a json.Encoder with no SetIndent.',
    java: "In Java, turn off Jackson's INDENT_OUTPUT.",
    dotnet: 'In .NET, leave WriteIndented off.',
    rust: 'In Rust, use writeln! with serde_json::to_string.',
  },
  'no-answer': { ...FLUSH, docker: 'Pull the image first, and give docker run -i.' },
  'stuck-in-buffer': FLUSH,
  'code-page': UTF8,
  'code-page-on-stderr': UTF8,
  'http-on-stdio': {
    node: 'In Node, connect a StdioServerTransport.',
    python: 'In Python, call mcp.run(transport="stdio").',
    java: 'With Spring AI, set spring.ai.mcp.server.stdio=true.',
    dotnet: 'In .NET, use WithStdioServerTransport().',
    docker: 'To use its URL, publish the port with -p.',
  },
  'ignores-eof': {
    node: "In Node, timers and sockets keep the process alive: exit on process.stdin's end event.",
    python: 'In Python, make background threads daemons, and cancel tasks when the server returns.',
    go: 'In Go, return from main at io.EOF.',
    java: 'In Java, shut down executors at the end of the input.',
    docker: 'Give docker run --rm and --init.',
  },
};

/** `languages` has the likeliest first: for a container, what runs inside it, and then Docker. */
export function fixFor({ name, clue, fix }: Cause, languages: Language[]): string {
  const specific = languages.map((language) => ADVICE[name]?.[language]);
  return [clue, ...(fix ? [fix] : [RULES[name].fix, ...specific])].filter(Boolean).join(' ');
}
