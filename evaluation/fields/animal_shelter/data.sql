CREATE TABLE draws AS
SELECT i, DATE '2023-01-01' + below(731, u(i, 'day')) AS arrived,
    pick(['Dog', 'Dog', 'Dog', 'Dog', 'Cat', 'Cat', 'Cat', 'Cat', 'Cat', 'Rabbit', 'Guinea Pig'], u(i, 'species')) AS kind,
    pick(['Stray', 'Owner Surrender', 'Transfer In', 'Seized', 'Born in Care'], u(i, 'intake') ** 1.9) AS route,
    CASE WHEN route = 'Born in Care' THEN 0 ELSE 2 + below(160, u(i, 'age') ** 2.2) END AS months,
    2 + below(90 + months, u(i, 'stay') ** 2) AS stay,
    arrived + stay <= DATE '2024-12-31' AS gone,
    CASE WHEN NOT gone THEN NULL WHEN route = 'Stray' AND u(i, 'owner') < 0.27 THEN 'Returned to Owner' WHEN u(i, 'outcome') < 0.74 THEN 'Adopted'
        WHEN u(i, 'outcome') < 0.89 THEN 'Transferred Out' WHEN u(i, 'outcome') < 0.97 THEN 'Euthanized' ELSE 'Died in Care' END AS outcome
FROM range(2200) t(i);

COPY (
    SELECT 'AN' || (40000 + row_number() OVER (ORDER BY arrived, i)) AS animal_id,
        CASE WHEN u(i, 'named') > 0.14 THEN pick(['Luna', 'Milo', 'Biscuit', 'Pepper', 'Daisy', 'Ziggy', 'Olive', 'Bruno', 'Maple', 'Scout', 'Nala', 'Toffee', 'Juno', 'Rolo', 'Willow', 'Moss'], u(i, 'name') ** 1.3) END AS animal_name,
        kind AS species,
        pick(CASE kind WHEN 'Dog' THEN ['Labrador Mix', 'Pit Bull Terrier', 'German Shepherd', 'Chihuahua', 'Husky', 'Beagle', 'Border Collie', 'Greyhound']
            WHEN 'Cat' THEN ['Domestic Shorthair', 'Domestic Longhair', 'Siamese', 'Maine Coon', 'Bengal']
            WHEN 'Rabbit' THEN ['Mini Lop', 'Lionhead', 'Dutch'] ELSE ['Abyssinian', 'Teddy'] END, u(i, 'breed') ** 1.6) AS breed,
        pick(['Male', 'Female'], u(i, 'sex')) AS sex,
        months AS age_months,
        round(CASE kind WHEN 'Dog' THEN 22 WHEN 'Cat' THEN 4.2 WHEN 'Rabbit' THEN 2 ELSE 1 END * (0.5 + u(i, 'weight')) * least(1, 0.15 + months / 12), 1) AS weight_kg,
        pick(['Riverbend', 'Oak Hollow', 'Eastgate', 'Fairmont'], u(i, 'site') ** 1.35) AS shelter_site,
        arrived AS intake_date,
        route AS intake_type,
        pick(['Healthy', 'Underweight', 'Sick', 'Injured'], u(i, 'condition') ** 2.4) AS intake_condition,
        (u(i, 'chip') < CASE route WHEN 'Born in Care' THEN 0 WHEN 'Stray' THEN 0.3 ELSE 0.6 END)::INT AS microchipped,
        (u(i, 'neuter') < 0.66)::INT AS sterilized,
        (u(i, 'foster') < 0.12 + stay / 300)::INT AS fostered,
        CASE WHEN gone THEN arrived + stay END AS outcome_date,
        outcome AS outcome_type,
        CASE WHEN outcome = 'Adopted' THEN CASE kind WHEN 'Dog' THEN 150 WHEN 'Cat' THEN 80 ELSE 25 END + 5 * below(12, u(i, 'fee')) END AS adoption_fee,
        round(25 + CASE intake_condition WHEN 'Injured' THEN 1300 WHEN 'Sick' THEN 650 ELSE 190 END * u(i, 'vet') ** 1.7, 2) AS medical_cost,
        pick(['Ana Ferreira', 'Bo Lindqvist', 'Cleo Hart', 'Dmitri Volk', 'Esme Tran', 'Femi Ojo', 'Greta Sims', 'Hal Burrows', 'Ines Calvo'], u(i, 'worker') ** 1.25) AS case_worker
    FROM draws ORDER BY arrived, i
) TO 'shelter_intakes.csv';
