package io.castlift.media.storage;

import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * @param bucket if set, files are stored in this bucket instead of the data directory
 * @param endpoint the URL of an S3-compatible store other than Amazon S3
 * @param accessKey if null, the AWS SDK uses its default credentials provider chain
 */
public record S3Properties(
        @Nullable String bucket,
        @Nullable URI endpoint,
        @DefaultValue("us-east-1") String region,
        @Nullable String accessKey,
        @Nullable String secretKey,
        @DefaultValue("64MB") DataSize partSize) {}
