var statement = java.sql.DriverManager.getConnection("jdbc:sqlite:out/numbers.db").createStatement();
statement.execute("CREATE TABLE numbers (n)");
for (var n = 1; n <= 10; n++) statement.execute("INSERT INTO numbers VALUES (" + n + ")");
print("sum " + statement.executeQuery("SELECT sum(n) FROM numbers").getInt(1));
