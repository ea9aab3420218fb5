package io.castlift.web.api;

import io.castlift.http.ConcurrencyLimiter;
import io.castlift.memory.MemoryLimiter;
import io.castlift.memory.TempFileScope;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * Receives each JSON body completely, validates it as a stream and reserves heap for it before it is deserialized. A large
 * body is buffered on disk, so a slow client holds no heap, and {@code Content-Length} is not needed.
 */
@ControllerAdvice
class JsonBodyAdvice extends RequestBodyAdviceAdapter {
    private static final int MAX_IN_MEMORY_BYTES = 128 << 10;

    /** The heap size of one value in the units of {@link MemoryLimiter}, as a map, a tree node and a record together. */
    private static final int BYTES_PER_VALUE = 160;

    private final ConcurrencyLimiter largeBodyLimiter = new ConcurrencyLimiter("large request bodies", 8, 64);
    private final MemoryLimiter memoryLimiter;
    private final TokenStreamFactory factory;

    JsonBodyAdvice(MemoryLimiter memoryLimiter, JsonMapper jsonMapper) {
        this.memoryLimiter = memoryLimiter;
        this.factory = jsonMapper.tokenStreamFactory();
    }

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return true;
    }

    @Override
    public HttpInputMessage beforeBodyRead(
            HttpInputMessage message,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter)
            throws IOException {
        BufferedMessage buffered = bufferMessage(message);
        Charset charset = Optional.ofNullable(message.getHeaders().getContentType())
                .map(MediaType::getCharset)
                .orElse(null);
        try {
            long valueCount = JsonValueCounter.countValues(buffered.getBody(), charset, factory);
            memoryLimiter.reserveForBody(2 * buffered.byteCount() + BYTES_PER_VALUE * valueCount);
        } catch (JacksonException e) {
            throw new HttpMessageNotReadableException("The body is not valid JSON.", e, message);
        }
        return buffered;
    }

    private BufferedMessage bufferMessage(HttpInputMessage message) throws IOException {
        InputStream body = message.getBody();
        byte[] prefix = body.readNBytes(MAX_IN_MEMORY_BYTES);
        if (prefix.length < MAX_IN_MEMORY_BYTES) {
            return new BufferedMessage(message.getHeaders(), prefix.length, () -> new ByteArrayInputStream(prefix));
        }
        CurrentRequest.acquirePermit(largeBodyLimiter);
        var tempFiles = new TempFileScope();
        CurrentRequest.runOnCompletion(tempFiles::close);
        FileChannel file = tempFiles.createFile();
        OutputStream output = Channels.newOutputStream(file);
        output.write(prefix);
        IOUtils.copyLarge(body, output, 0, RequestSizeInterceptor.MAX_JSON_BYTES + 1L - prefix.length);
        if (file.size() > RequestSizeInterceptor.MAX_JSON_BYTES) {
            throw RequestSizeInterceptor.createTooLargeException();
        }
        return new BufferedMessage(
                message.getHeaders(),
                file.size(),
                () -> CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0))));
    }

    private record BufferedMessage(HttpHeaders headers, long byteCount, IOSupplier<InputStream> content)
            implements HttpInputMessage {
        @Override
        public InputStream getBody() throws IOException {
            return content.get();
        }

        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }
    }
}
