package io.castlift.database;

import io.castlift.startup.DataDirectory;
import io.castlift.startup.OutOfMemoryHandler;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionCallback;
import org.springframework.transaction.support.TransactionTemplate;

@Configuration(proxyBeanMethods = false)
class DatabaseConfiguration {
    @Bean
    static DataSourceValidator dataSourceValidator() {
        return new DataSourceValidator();
    }

    @Bean
    @ConditionalOnExpression("environment.getProperty('spring.datasource.url', '').isBlank()")
    EmbeddedPostgres embeddedPostgres(DataDirectory dataDirectory) {
        return new EmbeddedPostgres(dataDirectory);
    }

    /** An OutOfMemoryError in the driver closes the connection. The failed rollback would then report it as an outage. */
    @Bean
    TransactionTemplate transactionTemplate(PlatformTransactionManager transactionManager) {
        return new TransactionTemplate(transactionManager) {
            @Override
            public <T extends @Nullable Object> T execute(TransactionCallback<T> action) {
                return super.execute(status -> {
                    try {
                        return action.doInTransaction(status);
                    } catch (OutOfMemoryError e) {
                        OutOfMemoryHandler.exitIfOutOfMemory(e);
                        throw e;
                    }
                });
            }
        };
    }
}
