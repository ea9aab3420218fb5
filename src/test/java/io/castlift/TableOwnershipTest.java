package io.castlift;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Any repository may read a table, but only the module that owns it writes to it. */
class TableOwnershipTest {
    private static final Path SOURCE_ROOT = Path.of("src/main/java/io/castlift");

    /** The tables that each module may write. {@code tenant} owns the quota and token columns of {@code show}. */
    private static final Map<String, String> WRITABLE_TABLES = Map.of(
            "catalog",
            "show|episode|episode_details|series|person|comment|show_feed_url|\\w+_export_state",
            "tenant",
            "show|show_token",
            "imports",
            "import_\\w+|show_lease|show_address|feed_\\w+|staged_record|ledger_item",
            "queue",
            "lease_owner|reservation",
            "batch",
            "batch|batch_feed",
            "media",
            "media_\\w+",
            "cutover",
            "cutover_\\w+",
            "export",
            "show_export",
            "webhook",
            "webhook|webhook_delivery");

    private static final Pattern STRING_LITERAL = Pattern.compile("(?s)\"\"\".*?\"\"\"|\"(?:[^\"\\\\\\n]|\\\\.)*+\"");
    private static final Pattern WRITE =
            Pattern.compile("\\b(?:insert into|delete from|(?<!for |do |key )update)\\s+(\\w+)");
    private static final Pattern TEMPORARY_TABLE = Pattern.compile("temporary table (\\w+)");

    @Test
    void restrictsWritesToOwningModule() throws IOException {
        try (Stream<Path> files = Files.walk(SOURCE_ROOT)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String writableTables = WRITABLE_TABLES.getOrDefault(
                        SOURCE_ROOT.relativize(file).getName(0).toString(), "");
                assertThat(findWrittenTables(Files.readString(file)))
                        .as("tables that %s writes", file)
                        .allMatch(table -> table.matches(writableTables));
            }
        }
    }

    @Test
    void findsTableOfEachWriteStatement() {
        assertThat(findWrittenTables("""
                        // update a comment
                        sql("update show set x = 1 from series"); sql("select from person for update skip locked");
                        sql("insert into comment values (1) on conflict do update set x = 1"); sql("delete from episode");
                        sql("create temporary table scratch (x int)"); sql("update scratch set x = 1");
                        """)).containsExactly("show", "comment", "episode");
    }

    private static List<String> findWrittenTables(String javaSource) {
        List<String> temporaryTables = TEMPORARY_TABLE
                .matcher(javaSource)
                .results()
                .map(match -> match.group(1))
                .toList();
        return STRING_LITERAL
                .matcher(javaSource)
                .results()
                .map(MatchResult::group)
                // Statements start in lower case, and prose does not.
                .filter(literal -> literal.matches("(?s)\"+[^A-Z\"].*"))
                .flatMap(literal -> WRITE.matcher(literal).results())
                .map(match -> match.group(1))
                .filter(table -> !temporaryTables.contains(table))
                .toList();
    }
}
