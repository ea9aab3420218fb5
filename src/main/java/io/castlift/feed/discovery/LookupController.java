package io.castlift.feed.discovery;

import io.castlift.tenant.CustomerPrincipal;
import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class LookupController {
    record LookupRequest(@Nullable String address) {}

    /**
     * @param feedUrl without credentials
     * @param podcast false for a feed without audio or video, such as a blog feed
     */
    record Feed(String feedUrl, @Nullable String title, boolean podcast) {}

    record Lookup(List<Feed> feeds) {}

    private final FeedDiscoveryService feedDiscoveryService;

    LookupController(FeedDiscoveryService feedDiscoveryService) {
        this.feedDiscoveryService = feedDiscoveryService;
    }

    @Operation(summary = "Find the feeds of a website, an Apple Podcasts link or an incomplete URL, podcasts first")
    @PostMapping("/feed-lookups")
    Lookup lookUpFeeds(
            @RequestBody LookupRequest request, @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        return new Lookup(feedDiscoveryService.discoverFeeds(request.address(), customer).stream()
                .map(feed -> new Feed(feed.url().toUri().toString(), feed.title(), feed.podcast()))
                .toList());
    }
}
