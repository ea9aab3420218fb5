package io.castlift.imports.job;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.Document;
import org.springframework.core.io.InputStreamSource;

/** The origin of a source document: a URL or an upload. */
public sealed interface ImportInput {

    /** @param presumedSource the source name that progress reports until the format is detected */
    record Remote(HttpUrl url, String presumedSource) implements ImportInput {}

    /** @param content must be readable more than once */
    record Upload(InputStreamSource content, long size) implements ImportInput {

        public Document toDocument() {
            return Document.uploaded(content, size);
        }
    }
}
