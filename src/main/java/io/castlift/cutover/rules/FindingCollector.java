package io.castlift.cutover.rules;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.Message;
import io.castlift.http.url.HttpUrl;
import io.castlift.text.TextNormalizer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Collects a check's findings and derives {@code safeToRedirect} and {@code safeToClose} from them. */
public final class FindingCollector {
    /** The subject of a finding: the show, one episode, or one of their files. */
    record Subject(
            String name, @Nullable String guid, @Nullable Long episodeId, String messageSuffix) {
        static final Subject SHOW = new Subject("the show", null, null, "");

        static Subject of(FeedItemSummary episode, @Nullable Long episodeId) {
            String name = ObjectUtils.firstNonNull(episode.title(), episode.guid(), "Untitled");
            return new Subject(quoteText(name), episode.guid(), episodeId, "");
        }

        Subject toFileSubject(String fileLabel, ProbeResult file) {
            return new Subject(
                    fileLabel + " of " + name, guid, episodeId, " (" + HttpUrl.redactFileUrl(file.url()) + ")");
        }
    }

    private final Set<String> acceptedCodesAndKeys;
    private final Map<Finding.Code, Finding.CodeCount> codeCounts = new EnumMap<>(Finding.Code.class);
    private final List<Finding> findings;

    /**
     * @param acceptedCodesAndKeys finding codes, and the keys of single findings
     * @param findings an empty output list for the findings
     */
    public FindingCollector(Set<String> acceptedCodesAndKeys, List<Finding> findings) {
        this.acceptedCodesAndKeys = acceptedCodesAndKeys;
        this.findings = findings;
    }

    static String quoteText(@Nullable String text) {
        return "'" + TextNormalizer.truncateText(requireNonNullElse(text, ""), 200) + "'";
    }

    /** The name of {@code subject} is the first argument of the message {@code key}, followed by {@code arguments}. */
    void add(Finding.Code code, Subject subject, String key, @Nullable Object... arguments) {
        String text =
                Message.of(key, ArrayUtils.insert(0, arguments, subject.name())).toString() + subject.messageSuffix();
        boolean accepted =
                new Finding(code, subject.guid(), subject.episodeId(), text, false).matchesAny(acceptedCodesAndKeys);
        findings.add(new Finding(code, subject.guid(), subject.episodeId(), text, accepted));
        codeCounts.merge(
                code,
                new Finding.CodeCount(code, 1, accepted ? 1 : 0),
                (total, added) -> new Finding.CodeCount(code, total.count() + 1, total.accepted() + added.accepted()));
    }

    public List<Finding> getFindings() {
        return findings;
    }

    public List<Finding.CodeCount> getCodeCounts() {
        return List.copyOf(codeCounts.values());
    }

    public boolean isSafeToRedirect() {
        return codeCounts.values().stream()
                .allMatch(count -> count.countUnaccepted() == 0 || !count.code().blocksRedirect());
    }

    public boolean isSafeToClose() {
        return codeCounts.values().stream().allMatch(count -> count.countUnaccepted() == 0);
    }
}
