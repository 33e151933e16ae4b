apiVersion: apps/v1
kind: Deployment
metadata:
  name: attendo
spec:
  template:
    spec:
      containers:
        - name: attendo
          env:
            - name: ATTENDO_DATABASE
              value: postgresql://attendo@attendo-postgres/attendo
            - name: PGPASSWORD
              valueFrom: { secretKeyRef: { name: attendo-postgres, key: password } }
