package io.castlift.imports;

import io.castlift.database.SqlErrorClassifier;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

/** Invokes every {@link ImportHook}, and wraps an exception in one that identifies the failed hook. */
@Component
public class ImportHookDispatcher {
    public static final class HookException extends RuntimeException {
        private final transient ImportHook hook;

        HookException(ImportHook hook, Throwable cause) {
            super("The hook " + ClassUtils.getUserClass(hook).getName() + " threw " + cause, cause);
            this.hook = hook;
        }
    }

    private static final Logger log = LoggerFactory.getLogger(ImportHookDispatcher.class);

    private final ObjectProvider<ImportHook> hooks;
    private final TransactionTemplate transactionTemplate;

    ImportHookDispatcher(ObjectProvider<ImportHook> hooks, TransactionTemplate transactionTemplate) {
        this.hooks = hooks;
        this.transactionTemplate = transactionTemplate;
    }

    /** Invokes {@code callback} on every hook, inside the caller's transaction. */
    public void invokeHooks(Consumer<ImportHook> callback) {
        invokeHooks(Set.of(), callback);
    }

    public void invokeHooks(Set<ImportHook> excludedHooks, Consumer<ImportHook> callback) {
        hooks.orderedStream().filter(hook -> !excludedHooks.contains(hook)).forEach(hook -> {
            try {
                callback.accept(hook);
            } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
                throw new HookException(hook, e);
            }
        });
    }

    /**
     * Runs {@code callback} in a transaction that must commit even if hooks fail. If a hook throws, retries with that
     * hook added to the excluded set.
     */
    public <T> T executeSkippingFailedHooks(Function<Set<ImportHook>, T> callback) {
        Set<ImportHook> failedHooks = new HashSet<>();
        while (true) {
            try {
                return transactionTemplate.execute(status -> callback.apply(failedHooks));
            } catch (HookException e) {
                if (SqlErrorClassifier.isOutage(e) || !failedHooks.add(e.hook)) {
                    throw e;
                }
                log.error("Skipping a failed hook, so that the job can end", e);
            }
        }
    }
}
