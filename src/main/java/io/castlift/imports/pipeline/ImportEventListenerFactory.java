package io.castlift.imports.pipeline;

import static java.util.Objects.requireNonNull;

import io.castlift.imports.ImportEvent;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.event.EventListener;
import org.springframework.context.event.EventListenerFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.stereotype.Component;

/**
 * Registers the {@code @EventListener} methods for an {@link ImportEvent}. Isolates their exceptions, and tracks the
 * subscribed event types, so that the engine does not reload new episodes when there is no listener.
 */
@Component
class ImportEventListenerFactory implements EventListenerFactory, Ordered {
    private static final Logger log = LoggerFactory.getLogger(ImportEventListenerFactory.class);

    private final Set<Class<?>> subscribedTypes = ConcurrentHashMap.newKeySet();

    boolean hasListener(Class<? extends ImportEvent> type) {
        return subscribedTypes.contains(type) || subscribedTypes.contains(ImportEvent.class);
    }

    @Override
    public boolean supportsMethod(Method method) {
        return !getImportEventTypes(method).isEmpty();
    }

    @Override
    public ApplicationListener<?> createApplicationListener(String beanName, Class<?> type, Method method) {
        subscribedTypes.addAll(getImportEventTypes(method));
        return new ApplicationListenerMethodAdapter(beanName, type, method) {
            @Override
            public void onApplicationEvent(ApplicationEvent event) {
                try {
                    super.onApplicationEvent(event);
                } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
                    log.error("The listener {}.{} failed", type.getSimpleName(), method.getName(), e);
                }
            }
        };
    }

    /** Precedes Spring's default factory, which supports every method. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE - 1;
    }

    private static List<Class<?>> getImportEventTypes(Method method) {
        Class<?>[] declaredTypes = requireNonNull(
                        AnnotatedElementUtils.findMergedAnnotation(method, EventListener.class))
                .classes();
        return Stream.of(declaredTypes.length > 0 ? declaredTypes : method.getParameterTypes())
                .filter(ImportEvent.class::isAssignableFrom)
                .toList();
    }
}
