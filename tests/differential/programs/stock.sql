CREATE TABLE stock (item VARCHAR PRIMARY KEY, amount INT);
INSERT INTO stock VALUES ('bolt', 40), ('nut', 7);
UPDATE stock SET amount = amount + 2;
SELECT * FROM stock ORDER BY item;
