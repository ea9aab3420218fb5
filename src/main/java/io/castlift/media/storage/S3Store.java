package io.castlift.media.storage;

import io.castlift.text.TextNormalizer;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.BoundedInputStream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** Stores media files in an S3-compatible bucket, which several nodes can share. */
final class S3Store implements MediaStore, AutoCloseable {

    private static final String KEY_PREFIX = "media/";

    private final String bucket;
    private final long partSize;
    private final S3Client s3Client;

    S3Store(String bucket, S3Properties properties) {
        this.bucket = bucket;
        this.partSize = properties.partSize().toBytes();
        S3ClientBuilder builder = S3Client.builder()
                .region(Region.of(properties.region()))
                // Many S3-compatible stores reject the checksum trailers that the SDK sends by default.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        if (properties.endpoint() != null) {
            builder.endpointOverride(properties.endpoint()).forcePathStyle(true);
        }
        if (TextNormalizer.toStorable(properties.accessKey()) != null) {
            builder.credentialsProvider(StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(properties.accessKey(), properties.secretKey())));
        }
        s3Client = builder.build();
    }

    @Override
    public void put(String key, Path file, String contentType) throws IOException {
        try {
            if (Files.size(file) <= partSize) {
                s3Client.putObject(
                        put -> put.bucket(bucket).key(KEY_PREFIX + key).contentType(contentType), file);
            } else {
                uploadMultipart(KEY_PREFIX + key, file, contentType);
            }
        } catch (SdkException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public InputStream open(String key, long offset) {
        ResponseInputStream<GetObjectResponse> object = s3Client.getObject(
                get -> get.bucket(bucket).key(KEY_PREFIX + key).range("bytes=" + offset + "-"));
        return new FilterInputStream(object) {
            // Aborts the stream, because closing it would first read the rest of the object.
            @Override
            public void close() {
                object.abort();
            }
        };
    }

    @Override
    public void delete(String key) {
        s3Client.deleteObject(delete -> delete.bucket(bucket).key(KEY_PREFIX + key));
    }

    @Override
    public void deleteShow(long showId) {
        s3Client.listObjectsV2Paginator(list -> list.bucket(bucket).prefix(KEY_PREFIX + showId + "/"))
                .contents()
                .forEach(object ->
                        s3Client.deleteObject(delete -> delete.bucket(bucket).key(object.key())));
    }

    @Override
    public void close() {
        s3Client.close();
    }

    /** A single PUT request is limited to 5 GB. */
    private void uploadMultipart(String key, Path file, String contentType) throws IOException {
        long size = Files.size(file);
        String uploadId = s3Client.createMultipartUpload(
                        create -> create.bucket(bucket).key(key).contentType(contentType))
                .uploadId();
        try {
            List<CompletedPart> parts = new ArrayList<>();
            for (long offset = 0; offset < size; offset += partSize) {
                int partNumber = parts.size() + 1;
                String etag = s3Client.uploadPart(
                                part -> part.bucket(bucket)
                                        .key(key)
                                        .uploadId(uploadId)
                                        .partNumber(partNumber),
                                createRangeBody(file, offset, Math.min(partSize, size - offset)))
                        .eTag();
                parts.add(CompletedPart.builder()
                        .partNumber(partNumber)
                        .eTag(etag)
                        .build());
            }
            s3Client.completeMultipartUpload(complete -> complete.bucket(bucket)
                    .key(key)
                    .uploadId(uploadId)
                    .multipartUpload(multipartUpload -> multipartUpload.parts(parts)));
        } catch (RuntimeException e) {
            s3Client.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(uploadId));
            throw e;
        }
    }

    private static RequestBody createRangeBody(Path file, long offset, long length) {
        return RequestBody.fromContentProvider(
                () -> Uncheck.get(() -> BoundedInputStream.builder()
                        .setInputStream(
                                Channels.newInputStream(FileChannel.open(file).position(offset)))
                        .setMaxCount(length)
                        .get()),
                length,
                "application/octet-stream");
    }
}
