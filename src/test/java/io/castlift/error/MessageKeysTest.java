package io.castlift.error;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.MessageFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Compares the key literals in the source with the texts in {@code errors/*.properties}. */
class MessageKeysTest {
    /**
     * @param callee empty outside a call
     * @param argumentCount the number of arguments after the literal, plus those that the callee adds
     * @param exact whether the literal is the only possible key of a {@link #FACTORY} call
     */
    private record KeyLiteral(String key, String callee, int argumentCount, boolean exact) {}

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d+)[,}]");

    /** The calls whose first argument is always a key. */
    private static final Pattern FACTORY =
            Pattern.compile("Message\\.of|.*Code\\.\\w+\\.toException|InvalidValueException");

    private static final Map<String, String> TEXTS = new TreeMap<>();
    private static final List<KeyLiteral> LITERALS = new ArrayList<>();

    @BeforeAll
    static void loadTextsAndLiterals() throws IOException {
        for (Path file : listFiles("src/main/resources/errors", ".properties")) {
            var properties = new Properties();
            try (var reader = Files.newBufferedReader(file)) {
                properties.load(reader);
            }
            properties.stringPropertyNames().forEach(key -> TEXTS.put(key, properties.getProperty(key)));
        }
        var compiler = ToolProvider.getSystemJavaCompiler();
        try (var fileManager = compiler.getStandardFileManager(null, null, UTF_8)) {
            var sources = fileManager.getJavaFileObjectsFromPaths(listFiles("src/main/java", ".java"));
            var task = (JavacTask) compiler.getTask(null, fileManager, null, null, null, sources);
            task.parse().forEach(unit -> new LiteralScanner().scan(unit, LITERALS));
        }
    }

    @Test
    void definesTextForEveryKey() {
        Set<String> modules = Set.copyOf(TEXTS.keySet().stream()
                .map(key -> StringUtils.substringBefore(key, '.'))
                .toList());
        assertThat(LITERALS)
                .filteredOn(literal -> !literal.callee().endsWith("acquireAdvisoryLock"))
                .filteredOn(literal -> literal.exact()
                        || (literal.key().matches("[a-z]+\\.[a-z0-9_]+")
                                && modules.contains(StringUtils.substringBefore(literal.key(), '.'))))
                .filteredOn(literal -> !TEXTS.containsKey(literal.key()))
                .isEmpty();
    }

    @Test
    void passesOneArgumentForEachPlaceholder() {
        assertThat(LITERALS)
                .filteredOn(literal ->
                        TEXTS.containsKey(literal.key()) && !literal.callee().isEmpty())
                .filteredOn(literal -> literal.exact()
                        ? literal.argumentCount() != countArguments(literal.key())
                        : literal.argumentCount() < countArguments(literal.key()))
                .isEmpty();
    }

    @Test
    void usesEveryText() {
        assertThat(LITERALS.stream().map(KeyLiteral::key).filter(TEXTS::containsKey))
                .containsAll(TEXTS.keySet().stream()
                        .map(key -> key.replaceFirst("\\.ui$", ""))
                        .toList());
    }

    @Test
    void formatsEveryText() {
        TEXTS.forEach((key, text) -> {
            assertThat(text.replace("''", ""))
                    .as("%s doubles its apostrophes", key)
                    .doesNotContain("'");
            Object[] arguments =
                    Stream.generate(() -> 1).limit(countArguments(key)).toArray();
            assertThat(Message.of(key, arguments))
                    .hasToString(new MessageFormat(text, Locale.ENGLISH).format(arguments));
        });
    }

    /** An argument may appear only in the web UI's variant of a text. */
    private static int countArguments(String key) {
        return PLACEHOLDER
                .matcher(TEXTS.get(key) + TEXTS.getOrDefault(key + ".ui", ""))
                .results()
                .mapToInt(match -> Integer.parseInt(match.group(1)) + 1)
                .max()
                .orElse(0);
    }

    private static List<Path> listFiles(String directory, String extension) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(directory))) {
            return files.filter(file -> file.toString().endsWith(extension)).toList();
        }
    }

    private static final class LiteralScanner extends TreePathScanner<Boolean, List<KeyLiteral>> {
        @Override
        public Boolean visitLiteral(LiteralTree literal, List<KeyLiteral> literals) {
            if (literal.getValue() instanceof String text) {
                TreePath path = getCurrentPath();
                while (path.getParentPath().getLeaf() instanceof ConditionalExpressionTree) {
                    path = path.getParentPath();
                }
                literals.add(
                        switch (path.getParentPath().getLeaf()) {
                            case MethodInvocationTree call ->
                                toKeyLiteral(text, call.getMethodSelect(), call.getArguments(), path.getLeaf());
                            case NewClassTree call ->
                                toKeyLiteral(text, call.getIdentifier(), call.getArguments(), path.getLeaf());
                            default -> new KeyLiteral(text, "", 0, false);
                        });
            }
            return true;
        }

        private KeyLiteral toKeyLiteral(String text, Tree callee, List<? extends Tree> arguments, Tree argument) {
            int index = arguments.indexOf(argument);
            boolean isFactory = FACTORY.matcher(callee.toString()).matches();
            int argumentCount = arguments.size() - index - 1 + (isFactory ? 0 : countImplicitArguments(callee));
            return new KeyLiteral(
                    text, callee.toString(), argumentCount, isFactory && index == 0 && argument instanceof LiteralTree);
        }

        /** A finding's text also receives its subject, and a source limit's text the limit in two units. */
        private int countImplicitArguments(Tree callee) {
            if (getCurrentPath()
                    .getCompilationUnit()
                    .getPackageName()
                    .toString()
                    .endsWith("cutover.rules")) {
                return 1;
            }
            return callee.toString().equals("checkLimit") ? 2 : 0;
        }
    }
}
