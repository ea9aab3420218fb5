package io.castlift.feed.discovery;

import io.castlift.error.Message;
import io.castlift.http.FetchException;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.ErrorCode;
import io.castlift.startup.StartupException;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Resolves an Apple Podcasts link to a feed through the lookup endpoint of Apple's Search API. */
@Component
class AppleLookupClient {
    private static final Pattern ID_IN_PATH = Pattern.compile("(?:/id|[?&]id=)(\\d{1,18})\\b");

    private final DocumentPrefixFetcher prefixFetcher;
    private final JsonMapper jsonMapper;
    private final HttpUrl lookupUrl;

    AppleLookupClient(
            DocumentPrefixFetcher prefixFetcher,
            JsonMapper jsonMapper,
            @Value("${castlift.apple-lookup-url:https://itunes.apple.com/lookup}") String url) {
        this.prefixFetcher = prefixFetcher;
        this.jsonMapper = jsonMapper;
        this.lookupUrl = HttpUrl.parse(url)
                .orElseThrow(() -> new StartupException(Message.of("imports.invalid_apple_lookup_url", url), null));
    }

    DiscoveredFeed lookUpFeed(HttpUrl pageUrl) throws IOException {
        Matcher idMatcher = ID_IN_PATH.matcher(pageUrl.toUri().toString());
        if (!idMatcher.find() || pageUrl.getPath().contains("/channel/")) {
            throw ErrorCode.NOT_RSS.toException("imports.apple_link_without_id");
        }
        // A show may be listed only in some countries' stores, and the link's path starts with the country code.
        String countryParameter = pageUrl.getPath().matches("/[a-z]{2}/.*")
                ? "&country=" + pageUrl.getPath().substring(1, 3)
                : "";
        JsonNode show;
        try (InputStream in = prefixFetcher
                .fetchPrefix(lookupUrl
                        .resolve("?id=" + idMatcher.group(1) + countryParameter)
                        .orElseThrow())
                .open()) {
            show = jsonMapper.readTree(in).path("results").path(0);
        } catch (FetchException e) {
            throw ErrorCode.FETCH_FAILED.toException("imports.apple_lookup_failed", e.toMessage());
        } catch (JacksonException e) {
            throw ErrorCode.FETCH_FAILED.toException("imports.apple_invalid_response");
        }
        return HttpUrl.parse(show.path("feedUrl").asString(""))
                .map(feedUrl -> new DiscoveredFeed(
                        feedUrl,
                        TextNormalizer.toStorable(show.path("collectionName").asString("")),
                        true))
                .orElseThrow(() -> show.isMissingNode()
                        ? ErrorCode.NOT_RSS.toException("imports.apple_show_not_found", idMatcher.group(1))
                        : ErrorCode.NOT_RSS.toException("imports.apple_feed_hidden"));
    }
}
