package io.castlift.media;

import static java.util.Objects.requireNonNull;

import io.castlift.media.storage.MediaStore;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.springframework.core.io.AbstractResource;

/**
 * A stored file as a Spring resource. Spring serves a range by calling {@code skip}, which here sets the offset at
 * which the store is opened.
 */
final class StoredResource extends AbstractResource {

    private final MediaStore mediaStore;
    private final String key;
    private final long size;

    /** @param fileId the file that {@code file} is a version of, or its own id */
    StoredResource(MediaStore mediaStore, MediaFile file, long fileId) {
        this.mediaStore = mediaStore;
        this.key = MediaStore.buildKey(file.showId(), fileId, requireNonNull(file.sha256()));
        this.size = requireNonNull(file.size());
    }

    @Override
    public String getDescription() {
        return key;
    }

    @Override
    public long contentLength() {
        return size;
    }

    @Override
    public InputStream getInputStream() {
        return new ProxyInputStream((InputStream) null) {
            private long offset;

            @Override
            public long skip(long byteCount) throws IOException {
                if (in != null) {
                    return super.skip(byteCount);
                }
                offset += byteCount;
                return byteCount;
            }

            @Override
            protected void beforeRead(int byteCount) throws IOException {
                if (in == null) {
                    in = mediaStore.open(key, offset);
                }
            }
        };
    }
}
