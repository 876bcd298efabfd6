import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;
import javax.tools.*;

/**
 * Puts calls of Tracer into a program's source files, and compiles them.
 *
 * <p>java Instrumenter.java Tracer.java SOURCE...
 *
 * <p>Java's debugger would need a TCP socket, which the sandbox refuses. Every line keeps its
 * number.
 */
public class Instrumenter extends TreeScanner<Void, Void> {
  private static final String TRACER = "blizzard.Tracer.";

  private final CompilationUnitTree unit;
  private final SourcePositions positions;
  private final String file;
  private final TreeMap<Integer, String> insertions = new TreeMap<>();

  // The method in hand, or null outside one; and its variables that certainly have a value.
  private MethodTree method;
  private List<String> visible = new ArrayList<>();

  private Instrumenter(CompilationUnitTree unit, SourcePositions positions, String file) {
    this.unit = unit;
    this.positions = positions;
    this.file = file;
  }

  public static void main(String[] files) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager manager =
        compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    for (String file : Arrays.asList(files).subList(1, files.length)) {
      JavacTask task = (JavacTask) compiler.getTask(
          null, manager, null, null, null, manager.getJavaFileObjects(file));
      CompilationUnitTree unit = task.parse().iterator().next();
      Instrumenter edits = new Instrumenter(unit, Trees.instance(task).getSourcePositions(), file);
      edits.scan(unit, null);
      StringBuilder text = new StringBuilder(unit.getSourceFile().getCharContent(true));
      edits.insertions.descendingMap().forEach(text::insert);
      Files.writeString(Paths.get(file), text);
    }
    List<String> arguments =
        new ArrayList<>(List.of("-encoding", "UTF-8", "-proc:none", "-nowarn", "-d", "."));
    arguments.addAll(Arrays.asList(files));
    System.exit(compiler.run(null, null, null, arguments.toArray(new String[0])));
  }

  private int start(Tree tree) {
    return (int) positions.getStartPosition(unit, tree);
  }

  private int end(Tree tree) {
    return (int) positions.getEndPosition(unit, tree);
  }

  private void insert(int position, String text) {
    insertions.merge(position, text, String::concat);
  }

  private String step(Tree at) {
    StringBuilder call = new StringBuilder(TRACER + "line(");
    call.append(unit.getLineMap().getLineNumber(start(at)));
    for (String name : visible) call.append(", \"" + name + "\", (Object) " + name);
    return call + ");";
  }

  private void inScope(Runnable work) {
    List<String> outer = visible;
    visible = new ArrayList<>(outer);
    work.run();
    visible = outer;
  }

  private void statements(List<? extends StatementTree> all) {
    int last = -1;
    for (StatementTree each : all) {
      // The variables of "int a, b;" start at the same place.
      if (start(each) > last)
        insert(start(each), step(each));
      last = start(each);
      scan(each, null);
    }
  }

  // A branch or a loop's body, which may have no braces. A loop's own line comes before each turn.
  private void body(StatementTree body, Tree loop) {
    if (body == null)
      return;
    insert(start(body), "{" + (loop == null ? "" : step(loop)));
    inScope(() -> statements(List.of(body)));
    insert(end(body), "}");
  }

  @Override
  public Void visitClass(ClassTree type, Void unused) {
    MethodTree outerMethod = method;
    List<String> outerVisible = visible;
    for (Tree member : type.getMembers()) {
      method = null;
      visible = new ArrayList<>();
      if (member instanceof MethodTree)
        instrument((MethodTree) member, type);
      if (member instanceof ClassTree)
        scan(member, null);
    }
    method = outerMethod;
    visible = outerVisible;
    return null;
  }

  private void instrument(MethodTree tree, ClassTree type) {
    if (tree.getBody() == null)
      return;
    List<? extends StatementTree> all = tree.getBody().getStatements();
    int first = start(tree.getBody()) + 1;
    if (!all.isEmpty() && all.get(0).toString().matches("(?s)(this|super)\\(.*")) {
      first = end(all.get(0));
      all = all.subList(1, all.size());
    }
    method = tree;
    if (!tree.getModifiers().toString().contains("static"))
      visible.add("this");
    for (VariableTree parameter : tree.getParameters()) visible.add(parameter.getName().toString());
    CharSequence name = tree.getReturnType() == null ? type.getSimpleName() : tree.getName();
    insert(first, TRACER + "call(\"" + name + " " + file + "\"); try {");
    statements(all);
    insert(end(tree.getBody()) - 1, "} finally {" + TRACER + "leave();}");
  }

  @Override
  public Void visitLambdaExpression(LambdaExpressionTree lambda, Void unused) {
    return null;
  }

  @Override
  public Void visitBlock(BlockTree block, Void unused) {
    inScope(() -> statements(block.getStatements()));
    return null;
  }

  @Override
  public Void visitCase(CaseTree branch, Void unused) {
    if (branch.getStatements() != null)
      inScope(() -> statements(branch.getStatements()));
    return null;
  }

  @Override
  public Void visitVariable(VariableTree variable, Void unused) {
    scan(variable.getInitializer(), null);
    if (variable.getInitializer() != null)
      visible.add(variable.getName().toString());
    return null;
  }

  @Override
  public Void visitTry(TryTree attempt, Void unused) {
    scan(attempt.getBlock(), null);
    scan(attempt.getCatches(), null);
    return scan(attempt.getFinallyBlock(), null);
  }

  @Override
  public Void visitReturn(ReturnTree exit, Void unused) {
    ExpressionTree value = exit.getExpression();
    String type = String.valueOf(method.getReturnType()).replaceFirst("^boolean$", "Boolean");
    if (value == null || type.matches("[a-z]+"))
      return null;
    insert(start(value), " " + TRACER + "<" + type + ">result(");
    insert(end(value), ")");
    return null;
  }

  @Override
  public Void visitIf(IfTree choice, Void unused) {
    body(choice.getThenStatement(), null);
    body(choice.getElseStatement(), null);
    return null;
  }

  @Override
  public Void visitWhileLoop(WhileLoopTree loop, Void unused) {
    body(loop.getStatement(), loop);
    return null;
  }

  @Override
  public Void visitDoWhileLoop(DoWhileLoopTree loop, Void unused) {
    body(loop.getStatement(), loop);
    return null;
  }

  @Override
  public Void visitEnhancedForLoop(EnhancedForLoopTree loop, Void unused) {
    body(loop.getStatement(), loop);
    return null;
  }

  @Override
  public Void visitForLoop(ForLoopTree loop, Void unused) {
    inScope(() -> {
      scan(loop.getInitializer(), null);
      body(loop.getStatement(), loop);
    });
    return null;
  }
}
