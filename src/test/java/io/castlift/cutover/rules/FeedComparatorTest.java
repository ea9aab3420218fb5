package io.castlift.cutover.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.cutover.rules.Finding.Code;
import io.castlift.cutover.rules.OldEpisode.ListingStatus;
import io.castlift.http.FetchResponse;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.staging.ChannelSnapshot;
import io.castlift.media.reference.MediaKind;
import io.castlift.source.ShowFields;
import io.castlift.source.Tag;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests the comparison rules on migrations generated in memory. */
class FeedComparatorTest {
    private static final HttpUrl OLD_FEED_URL = parseUrl("https://feeds.old.example/show");
    private static final HttpUrl NEW_FEED_URL = parseUrl("https://feeds.new.example/show");
    private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
    private static final int FILE_SIZE = 4_000_000;

    private static HttpUrl parseUrl(String url) {
        return HttpUrl.parse(url).orElseThrow();
    }

    /** An item of the new feed, with the probe result of its enclosure. */
    private static final class Item {
        String guid;
        String title;
        Instant date;
        String url;
        List<String> redirects = List.of();
        String failure;
        long size = FILE_SIZE;
        boolean supportsRanges = true;
        boolean blocked;
        String personImageUrl;

        Item copy() {
            var copy = new Item();
            copy.guid = guid;
            copy.title = title;
            copy.date = date;
            copy.url = url;
            return copy;
        }
    }

    /** A randomly generated migration that is valid and complete. */
    private static final class Scenario {
        final List<OldEpisode> oldEpisodes = new ArrayList<>();
        final List<Item> migratedItems = new ArrayList<>();
        final List<Item> items = new ArrayList<>();
        final SourceFileIndex oldFiles = new SourceFileIndex(OLD_FEED_URL);
        final Set<String> tags = new HashSet<>(Set.of("title"));
        List<FetchResponse.Hop> hops = List.of(new FetchResponse.Hop(301, NEW_FEED_URL));
        List<HttpUrl> redirectChain = List.of(NEW_FEED_URL);
        List<Tag> channelTags = List.of();
        String coverType = "image/png";
        String xmlError;
        String declaredFeedUrl;
        String readFailure;
        boolean capped;

        Scenario(Random random) {
            String prefix = random.nextBoolean() ? "https://track.example/redirect.mp3/" : "https://";
            String newHost = random.nextBoolean() ? "cdn.old.example" : "cdn.new.example";
            int guidMode = random.nextInt(4);
            boolean sameTitle = random.nextInt(4) == 0;
            for (int n = 0, count = 4 + random.nextInt(12); n < count; n++) {
                String url = prefix + "cdn.old.example/a/" + n + ".mp3";
                String guid = guidMode == 0 ? null : guidMode == 1 ? "g" + n / 2 : "g" + n;
                var listing = new FeedItemSummary(
                        guid,
                        sameTitle ? "News" : "Episode " + n,
                        url,
                        START.plusSeconds(86_400L * n),
                        (long) FILE_SIZE,
                        false,
                        null);
                boolean withdrawn = n == 0 || (n > 3 && random.nextInt(6) == 0);
                int occurrenceCount = 1 + random.nextInt(8) / 7;
                oldEpisodes.add(new OldEpisode(
                        listing,
                        withdrawn ? ListingStatus.WITHDRAWN : ListingStatus.LISTED,
                        occurrenceCount,
                        Set.of(url),
                        new OldEpisode.LocalState((long) n, null, null, Set.of(), null, null)));
                oldFiles.addUrl(url);
                if (!withdrawn) {
                    var item = new Item();
                    item.guid = listing.resolveIdentity();
                    item.title = listing.title();
                    item.date = listing.publishedAt();
                    item.url = prefix + newHost + "/b/" + n + ".mp3";
                    item.redirects =
                            prefix.contains("track") ? List.of("https://" + newHost + "/b/" + n + ".mp3") : List.of();
                    migratedItems.add(item);
                }
            }
            items.addAll(migratedItems);
            for (int n = random.nextInt(3); n > 0; n--) {
                var newItem = new Item();
                newItem.guid = "later" + n;
                newItem.title = sameTitle ? "News" : "Later " + n;
                newItem.date = START.plusSeconds(86_400L * (100 + n));
                newItem.url = "https://" + newHost + "/b/later" + n + ".mp3";
                items.add(newItem);
            }
            Collections.shuffle(items, random);
            Collections.shuffle(migratedItems, random);
        }

        /** Returns the first of the shuffled migrated items. */
        Item getSampleItem() {
            return migratedItems.get(0);
        }

        FindingCollector evaluateFindings(Code... accepted) {
            List<ProbeResult> files = new ArrayList<>();
            files.add(new ProbeResult(
                    "https://cdn.new.example/cover.png",
                    MediaKind.ARTWORK,
                    List.of(),
                    null,
                    false,
                    coverType,
                    9L,
                    true,
                    0,
                    List.of()));
            List<NewEpisode> episodes = new ArrayList<>();
            for (Item item : items) {
                int firstFileIndex = files.size();
                files.add(new ProbeResult(
                        item.url,
                        MediaKind.ENCLOSURE,
                        item.redirects,
                        item.failure,
                        false,
                        "audio/mpeg",
                        item.size,
                        item.supportsRanges,
                        (item.redirects.isEmpty() ? item.url : item.redirects.get(0)).hashCode(),
                        List.of()));
                if (item.personImageUrl != null) {
                    files.add(new ProbeResult(
                            item.personImageUrl,
                            MediaKind.ARTWORK,
                            List.of(),
                            null,
                            false,
                            "image/png",
                            9L,
                            true,
                            0,
                            List.of()));
                }
                episodes.add(new NewEpisode(
                        new FeedItemSummary(item.guid, item.title, item.url, item.date, null, item.blocked, null),
                        IntStream.range(firstFileIndex, files.size()).boxed().toList()));
            }
            var show = new ShowFields(
                    "Show",
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    "https://cdn.new.example/cover.png",
                    null,
                    List.of(),
                    null,
                    null,
                    channelTags);
            var findings = new FindingCollector(
                    Stream.of(accepted).map(Finding.Code::code).collect(Collectors.toSet()), new ArrayList<>());
            FeedComparator.compareFeeds(
                    new OldFeed(
                            Redirect.of(OLD_FEED_URL, hops, redirectChain, ignored -> false),
                            readFailure,
                            new ChannelSnapshot(ShowFields.ofTitle("Show"), Set.of("title")),
                            capped,
                            oldEpisodes,
                            oldFiles,
                            Set.of()),
                    new NewFeed(
                            redirectChain,
                            new ChannelSnapshot(show, tags),
                            xmlError,
                            declaredFeedUrl,
                            episodes,
                            List.of(0),
                            files),
                    findings);
            return findings;
        }
    }

    private record Mutation(Code code, Consumer<Scenario> apply) {}

    private static void addTwoDuplicates(Scenario scenario, Consumer<Item> change) {
        for (int n = 0; n < 2; n++) {
            Item duplicate = scenario.getSampleItem().copy();
            change.accept(duplicate);
            scenario.items.add(duplicate);
        }
    }

    private static final List<Mutation> MUTATIONS = List.of(
            new Mutation(Code.EPISODE_MISSING, scenario -> {
                scenario.items.retainAll(scenario.migratedItems);
                scenario.items.remove(scenario.getSampleItem());
            }),
            new Mutation(Code.GUID_CHANGED, scenario -> scenario.getSampleItem().guid = "other"),
            new Mutation(Code.DATE_CHANGED, scenario -> scenario.getSampleItem().date = START.minusSeconds(1)),
            new Mutation(Code.EPISODE_DOUBLED, scenario -> addTwoDuplicates(scenario, duplicate -> {})),
            new Mutation(
                    Code.EPISODE_DOUBLED,
                    scenario -> addTwoDuplicates(scenario, duplicate -> duplicate.guid = "again")),
            new Mutation(Code.EPISODE_OUTDATED, scenario -> {
                scenario.hops = List.of();
                scenario.getSampleItem().title = "A slip";
            }),
            new Mutation(Code.EPISODE_WITHDRAWN, scenario -> {
                FeedItemSummary withdrawnSummary = scenario.oldEpisodes.get(0).listing();
                Item relistedItem = scenario.getSampleItem().copy();
                relistedItem.guid = withdrawnSummary.resolveIdentity();
                relistedItem.title = withdrawnSummary.title();
                relistedItem.date = withdrawnSummary.publishedAt();
                relistedItem.url = "https://cdn.new.example/back.mp3";
                scenario.items.add(relistedItem);
            }),
            new Mutation(Code.FILE_UNREACHABLE, scenario -> scenario.getSampleItem().failure = "404."),
            new Mutation(Code.FILE_DIFFERS, scenario -> scenario.getSampleItem().size = FILE_SIZE / 4 - 1),
            new Mutation(
                    Code.FILE_DIFFERS,
                    scenario -> scenario.migratedItems
                            .subList(0, 2)
                            .forEach(item -> item.redirects = List.of("https://cdn.new.example/sorry.mp3"))),
            new Mutation(Code.DIRECTORY_RULE, scenario -> scenario.getSampleItem().supportsRanges = false),
            new Mutation(
                    Code.DIRECTORY_RULE,
                    scenario -> scenario.getSampleItem().url = "https://cdn.new.example/listen?file=1.mp3"),
            new Mutation(Code.DIRECTORY_RULE, scenario -> scenario.coverType = "image/webp"),
            new Mutation(Code.DIRECTORY_RULE, scenario -> scenario.xmlError = "A bare ampersand."),
            new Mutation(Code.DIRECTORY_RULE, scenario -> scenario.tags.remove("title")),
            new Mutation(
                    Code.MEDIA_ON_OLD_HOST,
                    scenario -> scenario.getSampleItem().redirects =
                            List.of("http://www.cdn.old.example/a/1.mp3?signed=anew")),
            new Mutation(
                    Code.MEDIA_ON_OLD_HOST,
                    scenario -> scenario.getSampleItem().personImageUrl = "https://feeds.old.example/ann.png"),
            new Mutation(Code.FEED_BLOCKED, scenario -> scenario.getSampleItem().blocked = true),
            new Mutation(
                    Code.FEED_BLOCKED, scenario -> scenario.channelTags = List.of(Tag.of("itunes:complete", "Yes"))),
            new Mutation(Code.FEED_POINTS_ELSEWHERE, scenario -> scenario.declaredFeedUrl = OLD_FEED_URL.toString()),
            new Mutation(
                    Code.SAME_FEED,
                    scenario -> scenario.redirectChain = List.of(parseUrl("http://www.feeds.old.example/show/"))),
            new Mutation(Code.OLD_FEED_UNREADABLE, scenario -> scenario.readFailure = "503."),
            new Mutation(
                    Code.NO_REDIRECT,
                    scenario -> scenario.hops =
                            List.of(new FetchResponse.Hop(301, parseUrl("https://third.example/show")))),
            new Mutation(
                    Code.TEMPORARY_REDIRECT,
                    scenario -> scenario.hops = List.of(new FetchResponse.Hop(302, NEW_FEED_URL))),
            new Mutation(Code.MAYBE_CAPPED, scenario -> scenario.capped = true));

    @Test
    void reportsNoFindingsForValidMigration() {
        for (int seed = 0; seed < 300; seed++) {
            FindingCollector findings = new Scenario(new Random(seed)).evaluateFindings();
            assertThat(findings.getFindings()).as("seed %d", seed).isEmpty();
            assertThat(findings.isSafeToRedirect() && findings.isSafeToClose()).isTrue();
        }
    }

    @Test
    void detectsEverySingleMutation() {
        for (int seed = 0; seed < 100; seed++) {
            for (Mutation mutation : MUTATIONS) {
                var scenario = new Scenario(new Random(seed));
                mutation.apply().accept(scenario);
                FindingCollector findings = scenario.evaluateFindings();
                assertThat(findings.getFindings())
                        .as("seed %d, mutation %d", seed, MUTATIONS.indexOf(mutation))
                        .extracting(Finding::code)
                        .contains(mutation.code());
                assertThat(findings.isSafeToClose()).isFalse();
                assertThat(findings.isSafeToRedirect())
                        .as("seed %d, %s", seed, findings.getFindings())
                        .isEqualTo(!mutation.code().blocksRedirect());
            }
        }
    }

    @Test
    void listsAcceptedFindingWithoutBlocking() {
        var scenario = new Scenario(new Random(1));
        scenario.capped = true;
        FindingCollector findings = scenario.evaluateFindings(Code.MAYBE_CAPPED);
        assertThat(findings.getFindings()).extracting(Finding::accepted).containsExactly(true);
        assertThat(findings.isSafeToClose()).isTrue();
        assertThat(scenario.evaluateFindings(Code.NO_REDIRECT).isSafeToClose()).isFalse();
    }

    @Test
    void reportsOnlyFirstErrorPerFile() {
        var scenario = new Scenario(new Random(2));
        scenario.getSampleItem().supportsRanges = false;
        scenario.getSampleItem().size = 1;
        assertThat(scenario.evaluateFindings().getFindings())
                .extracting(Finding::code)
                .containsExactly(Code.FILE_DIFFERS);
        scenario.getSampleItem().failure = "404.";
        assertThat(scenario.evaluateFindings().getFindings())
                .extracting(Finding::code)
                .containsExactly(Code.FILE_UNREACHABLE);
    }

    @Test
    void acceptsRetainedTrackingPrefix() {
        var fileIndex = new SourceFileIndex(OLD_FEED_URL);
        fileIndex.addUrl("https://track.example/redirect.mp3/cdn.old.example/1.mp3?ref=https://show.example/");
        Function<List<String>, Optional<String>> dependency = redirectChain -> fileIndex.findOldHostDependency(
                redirectChain.stream().map(FeedComparatorTest::parseUrl).toList(), Set.of());
        assertThat(dependency.apply(List.of(
                        "https://track.example/redirect.mp3/cdn.new.example/1.mp3?ref=https://show.example/",
                        "https://cdn.new.example/1.mp3")))
                .isEmpty();
        assertThat(dependency.apply(List.of("https://other.example/e/https%3A%2F%2Fcdn.old.example%2F2.mp3")))
                .contains("cdn.old.example");
        assertThat(dependency.apply(List.of("https://cdn.old.example/2.mp3?ref=https://new.example/feed")))
                .contains("cdn.old.example");
        assertThat(dependency.apply(List.of("https://feeds.old.example/play/cdn.new.example/1.mp3")))
                .contains("feeds.old.example");
    }
}
