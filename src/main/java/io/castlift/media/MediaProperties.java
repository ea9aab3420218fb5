package io.castlift.media;

import io.castlift.media.storage.S3Properties;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * @param maxSize the maximum size of a downloaded file
 * @param uploadsDir a local copy of a site's uploads directory, which is searched before any request is sent
 * @param retryDelay the initial delay before a retry
 */
@ConfigurationProperties(prefix = "castlift.media", ignoreUnknownFields = false)
public record MediaProperties(
        @DefaultValue("10GB") DataSize maxSize,
        @Nullable String uploadsDir,
        @DefaultValue("2s") Duration retryDelay,
        @DefaultValue S3Properties s3) {}
